// Making legal moves on a board: dots, rings, and the choice of a promotion.

/** @import { Step } from "../types.js" */
/** @import { Board } from "./board.js" */

import { svg } from "../dom.js";
import { piece } from "./chess.js";
import { endsOf, SIDE } from "./fen.js";
import { followGestures } from "./gestures.js";

const PROMOTIONS = "qnrb";

/**
 * @param {Board} board
 * @param {(step: Step) => void} onMove
 * @returns {(legal: Step[]) => void} sets the moves that may be made
 */
export function letMove(board, onMove) {
  /** @type {Step[]} */
  let legal = [];
  /** @type {Map<string, Step>} the promotions on offer, by the square that shows each */
  let offered = new Map();

  /** @type {(square: string) => Step[]} */
  const movesFrom = (square) => legal.filter(({ uci }) => endsOf(uci)[0] === square);
  /** @type {(steps: Step[]) => void} */
  const offer = (steps) => {
    offered = new Map(steps.map((step) => [pickerSquare(step), step]));
    board.draw("picker", () => picker(board, offered));
  };
  const letGo = followGestures(board, {
    press(square) {
      const wasOpen = offered.size > 0;
      const chosen = offered.get(square);
      offer([]);
      if (chosen) {
        onMove(chosen);
      }
      return wasOpen;
    },
    mayLift: (square) => movesFrom(square).length > 0,
    select(square) {
      board.draw("hints", () =>
        square ? [board.tint(square, "selected"), ...hints(board, movesFrom(square))] : [],
      );
    },
    move(from, to) {
      const steps = movesFrom(from).filter((step) => to && targets(step).includes(to));
      if (steps.length > 1) {
        offer(steps);
      } else if (steps[0]) {
        onMove(steps[0]);
      }
      return steps.length > 0;
    },
  });
  return (steps) => {
    legal = steps;
    board.element.classList.toggle("your-move", steps.length > 0);
    letGo();
    offer([]);
  };
}

/**
 * @param {Step} step
 * @returns {string[]} castling can also be shown by putting the king on its rook
 */
function targets({ uci, san }) {
  const rook = { e1g1: "h1", e1c1: "a1", e8g8: "h8", e8c8: "a8" }[uci];
  return [endsOf(uci)[1], ...(rook && san.startsWith("O-O") ? [rook] : [])];
}

/**
 * @param {Board} board
 * @param {Step[]} steps
 * @returns {SVGElement[]}
 */
function hints(board, steps) {
  const captures = new Map(steps.map(({ uci, capture }) => [endsOf(uci)[1], capture]));
  return [...captures].map(([square, capture]) => {
    const { x, y } = board.corner(square);
    const look = capture ? { class: "hint-ring", r: 44 } : { class: "hint-dot", r: 14 };
    return svg("circle", { cx: x + SIDE / 2, cy: y + SIDE / 2, ...look });
  });
}

/**
 * @param {Step} promotion
 * @returns {string} the queen is where the pawn arrives, and the others are in line behind it
 */
function pickerSquare({ uci }) {
  const place = PROMOTIONS.indexOf(uci[4]);
  return `${uci[2]}${uci[3] === "8" ? 8 - place : 1 + place}`;
}

/**
 * @param {Board} board
 * @param {Map<string, Step>} offered
 * @returns {SVGElement[]}
 */
function picker(board, offered) {
  const choices = [...offered].flatMap(([square, { uci }]) => {
    const { x, y } = board.corner(square);
    return [
      board.tint(square, "choice"),
      piece(uci[3] === "8" ? uci[4].toUpperCase() : uci[4], x, y),
    ];
  });
  const veil = svg("rect", { class: "veil", width: 8 * SIDE, height: 8 * SIDE });
  return offered.size > 0 ? [veil, ...choices] : [];
}
