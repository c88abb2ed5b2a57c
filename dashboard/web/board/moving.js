// Making legal moves on a board: dots, rings, premoves, and the choice of a promotion.

/** @import { Colour, Step } from "../types.js" */
/** @import { Board } from "./board.js" */

import { svg } from "../dom.js";
import { piece } from "./chess.js";
import { endsOf, ownerOf, SIDE } from "./fen.js";
import { followGestures } from "./gestures.js";
import { moveEntry } from "./move-entry.js";
import { announce, pieceName } from "./speech.js";

const PROMOTIONS = "qnrb";

/**
 * @typedef {object} Moving
 * @property {(legal: Step[], waiting?: Colour) => void} allow sets the moves that may be made, or the side that may premove
 * @property {HTMLElement} entry the field in which a move can be typed
 */

/**
 * @param {Board} board
 * @param {(step: Step) => void} onMove
 * @returns {Moving}
 */
export function letMove(board, onMove) {
  /** @type {Step[]} */
  let legal = [];
  /** @type {Colour | undefined} */
  let waiting;
  /** @type {string[]} the squares of the premove, if there is one */
  let premove = [];
  /** @type {Map<string, Step>} the promotions on offer, by the square that shows each */
  let offered = new Map();

  /** @type {(square: string) => Step[]} a pass in Janggi is not made on the board */
  const movesFrom = (square) =>
    legal.filter(({ uci }) => endsOf(uci)[0] === square && endsOf(uci)[1] !== square);
  /** @type {(from: string, to: string | undefined) => Step[]} */
  const movesBetween = (from, to) =>
    movesFrom(from).filter((step) => to && targets(step).includes(to));
  /** @type {(steps: Step[]) => void} */
  const offer = (steps) => {
    offered = new Map(steps.map((step) => [pickerSquare(step), step]));
    board.draw("picker", () => picker(board, offered));
    if (steps.length > 0) {
      const choices = [...offered].map(
        ([square, { uci }]) => `${board.look.names[uci[4]]} on ${square}`,
      );
      announce(`Choose the ${choices.join(", ")}`);
    }
  };
  /** @type {(...squares: string[]) => void} */
  const setPremove = (...squares) => {
    premove = squares;
    board.draw("premove", () => squares.map((square) => board.tint(square, "premove")));
  };
  const cancel = () => {
    offer([]);
    setPremove();
  };
  /** @type {(square: string) => boolean} */
  const isWaiting = (square) =>
    !!board.letterOn(square) && ownerOf(board.letterOn(square) ?? "") === waiting;

  const letGo = followGestures(board, {
    press(square) {
      const wasOpen = offered.size > 0;
      const chosen = offered.get(square);
      cancel();
      if (chosen) {
        onMove(chosen);
      }
      return wasOpen;
    },
    cancel,
    mayLift: (square) => movesFrom(square).length > 0 || isWaiting(square),
    select(square) {
      board.draw("hints", () =>
        square ? [board.tint(square, "selected"), ...hints(board, movesFrom(square))] : [],
      );
      if (square) {
        const reached = new Set(movesFrom(square).map(({ uci }) => endsOf(uci)[1]));
        const ways = reached.size > 0 ? `; it can go to ${[...reached].join(", ")}` : "";
        announce(
          `${pieceName(board.look, board.letterOn(square))} on ${square} is selected${ways}`,
        );
      }
    },
    move(from, to) {
      const steps = movesBetween(from, to);
      if (waiting && to) {
        setPremove(from, to);
        announce(`Premove from ${from} to ${to}`);
      } else if (steps.length > 1) {
        offer(steps);
      } else if (steps[0]) {
        onMove(steps[0]);
      }
      return steps.length > 0 || !!waiting;
    },
  });
  return {
    allow(steps, side) {
      const [from, to] = premove;
      legal = steps;
      waiting = side;
      board.element.classList.toggle("your-move", steps.length > 0);
      if (side) {
        return;
      }
      letGo();
      cancel();
      // A premove that promotes makes a queen.
      const due = movesBetween(from, to).find(({ uci }) => !/[rbn]$/.test(uci));
      if (due) {
        onMove(due);
      }
    },
    entry: moveEntry(() => legal, onMove),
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
