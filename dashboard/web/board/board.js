// The one board of every page.

/** @import { Colour, Moves, Step } from "../types.js" */
/** @import { Look } from "./look.js" */

import { svg } from "../dom.js";
import { CHESS } from "./chess.js";
import { endsOf, piecesOf, SIDE } from "./fen.js";
import { JANGGI } from "./janggi.js";
import "./theme.js";

/** @typedef {"marks" | "premove" | "hints" | "arrows" | "shapes" | "picker" | "cursor"} Layer */

/**
 * @typedef {object} Board
 * @property {SVGElement} element
 * @property {Look} look
 * @property {(fen: string, last?: Step, check?: string | null) => void} show it fires `shown`
 * @property {() => string} fen
 * @property {(game: Moves, ply: number) => void} showPly the position after so many plies
 * @property {(colour: Colour) => void} face puts that side at the bottom, and fires `turned`
 * @property {() => Colour} facing
 * @property {(layer: Layer, draw: () => SVGElement[]) => void} draw it is called again on turning
 * @property {(square: string) => { x: number, y: number }} corner
 * @property {(square: string, className: string) => SVGElement} tint
 * @property {(square: string) => SVGElement | undefined} pieceOn
 * @property {(square: string) => string | undefined} letterOn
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
  const { squares, files, margin } = look;
  const marks = svg("g", {});
  const labels = svg("g", {});
  const hints = svg("g", {});
  const pieces = svg("g", {});
  const arrows = svg("g", {});
  const picker = svg("g", {});
  const premove = svg("g", {});
  const shapes = svg("g", {});
  const cursor = svg("g", {});
  const layers = { marks, premove, hints, arrows, shapes, picker, cursor };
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
  const size = [files, squares.length / files].map((lines) => lines * SIDE + 2 * margin);
  const viewBox = [-margin, -margin, ...size].join(" ");
  const element = svg(
    "svg",
    { class: `board ${look.name.toLowerCase()}`, viewBox, role: "img" },
    ...[...look.ground(), marks, premove, labels, hints, pieces, arrows, shapes, picker, cursor],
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
    element.dispatchEvent(new Event("shown"));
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
    fen: () => shownFen,
    showPly: ({ start, moves }, ply) => show(moves[ply - 1]?.fen ?? start, moves[ply - 1]),
    face,
    facing: () => facing,
    draw,
    corner,
    tint,
    pieceOn: (square) => drawn.get(square)?.piece,
    letterOn: (square) => drawn.get(square)?.letter,
  };
}
