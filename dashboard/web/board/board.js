// The one board of every page.

/** @import { Colour, Moves, Step } from "../types.js" */
/** @import { Look } from "./look.js" */

import { svg } from "../dom.js";
import { CHESS } from "./chess.js";
import { endsOf, piecesOf, SIDE } from "./fen.js";
import { JANGGI } from "./janggi.js";
import "./theme.js";

/** @typedef {"marks" | "hints" | "arrows" | "picker"} Layer */

/**
 * @typedef {object} Board
 * @property {SVGElement} element
 * @property {Look} look
 * @property {(fen: string, last?: Step, check?: string | null) => void} show
 * @property {(game: Moves, ply: number) => void} showPly the position after so many plies
 * @property {(colour: Colour) => void} face puts that side at the bottom, and fires `turned`
 * @property {() => Colour} facing
 * @property {(layer: Layer, draw: () => SVGElement[]) => void} draw it is called again on turning
 * @property {(square: string) => { x: number, y: number }} corner
 * @property {(square: string, className: string) => SVGElement} tint
 * @property {(square: string) => SVGElement | undefined} pieceOn
 */

/**
 * @param {string} fen
 * @returns {Look}
 */
export function lookOf(fen) {
  return fen.split("/").length === 10 ? JANGGI : CHESS;
}

/**
 * @param {Look} [look]
 * @returns {Board}
 */
export function createBoard(look = CHESS) {
  const { squares, files } = look;
  const marks = svg("g", {});
  const labels = svg("g", {});
  const hints = svg("g", {});
  const pieces = svg("g", {});
  const arrows = svg("g", {});
  const picker = svg("g", {});
  const layers = { marks, hints, arrows, picker };
  /** @type {Map<Layer, () => SVGElement[]>} */
  const painters = new Map();
  /** @type {Map<string, { letter: string, piece: SVGElement }>} */
  const drawn = new Map();
  /** @type {Colour} */
  let facing = "white";

  /** @type {Board["corner"]} */
  const corner = (square) => {
    const place = squares.indexOf(square);
    const index = facing === "white" ? place : squares.length - 1 - place;
    return { x: (index % files) * SIDE, y: Math.floor(index / files) * SIDE };
  };
  /** @type {Board["tint"]} */
  const tint = (square, className) => look.tint(corner(square).x, corner(square).y, className);
  /** @type {Board["draw"]} */
  const draw = (layer, paint) => {
    painters.set(layer, paint);
    layers[layer].replaceChildren(...paint());
  };
  const viewBox = `0 0 ${files * SIDE} ${(squares.length / files) * SIDE}`;
  const element = svg(
    "svg",
    { class: `board ${look.name.toLowerCase()}`, viewBox, role: "img" },
    ...[...look.ground(), marks, labels, hints, pieces, arrows, picker],
  );
  let shownFen = look.start;
  /** @type {() => void} a piece that stays keeps its element, so that only the moved ones are drawn again */
  const placePieces = () => {
    const wanted = piecesOf(shownFen, squares);
    for (const square of squares) {
      const letter = wanted.get(square);
      const { x, y } = corner(square);
      if (drawn.get(square)?.letter !== letter) {
        drawn.get(square)?.piece.remove();
        drawn.delete(square);
        if (letter) {
          drawn.set(square, { letter, piece: pieces.appendChild(look.piece(letter, x, y)) });
        }
      }
    }
  };

  /** @type {Board["show"]} */
  const show = (fen, last, check = last?.check) => {
    shownFen = fen;
    placePieces();
    const moved = last ? endsOf(last.uci) : [];
    draw("marks", () => [
      ...moved.map((square) => tint(square, "moved")),
      ...(check ? [tint(check, "check")] : []),
    ]);
    element.setAttribute("aria-label", `${look.name} position ${fen}`);
  };
  /** @type {Board["face"]} */
  const face = (colour) => {
    facing = colour;
    element.dataset.facing = colour;
    labels.replaceChildren(...look.coordinates(colour));
    drawn.clear();
    pieces.replaceChildren();
    placePieces();
    for (const [layer, paint] of painters) {
      draw(layer, paint);
    }
    element.dispatchEvent(new Event("turned"));
  };
  face("white");
  show(look.start);
  return {
    element,
    look,
    show,
    showPly: ({ start, moves }, ply) => show(moves[ply - 1]?.fen ?? start, moves[ply - 1]),
    face,
    facing: () => facing,
    draw,
    corner,
    tint,
    pieceOn: (square) => drawn.get(square)?.piece,
  };
}

/**
 * @param {Board} board
 * @param {string | undefined} uci none takes the arrow away
 * @returns {void}
 */
export function showArrow(board, uci) {
  board.draw("arrows", () => {
    if (!uci) {
      return [];
    }
    const [from, to] = endsOf(uci).map(board.corner);
    const across = to.x - from.x;
    const down = to.y - from.y;
    const neck = Math.hypot(across, down) - 42;
    const angle = Math.atan2(down, across);
    const transform = `translate(${from.x + SIDE / 2} ${from.y + SIDE / 2}) rotate(${(180 * angle) / Math.PI})`;
    return [svg("path", { class: "arrow", transform, d: `M18-9H${neck}v-17l42 26-42 26v-17H18z` })];
  });
}
