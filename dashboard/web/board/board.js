// The one chess board of every page.

/** @import { Colour, Moves, Step } from "../types.js" */

import { svg } from "../dom.js";
import { FILES, menOf, SQUARES, START } from "./fen.js";
import "./theme.js";

/** The side of a square, in the drawing's units. */
export const SIDE = 100;

/** @typedef {"marks" | "hints" | "arrows" | "picker"} Layer */

/**
 * @typedef {object} Board
 * @property {SVGElement} element
 * @property {(fen: string, last?: Step, check?: string | null) => void} show
 * @property {(game: Moves, ply: number) => void} showPly the position after so many plies
 * @property {(colour: Colour) => void} face puts that side at the bottom, and fires `turned`
 * @property {() => Colour} facing
 * @property {(layer: Layer, draw: () => SVGElement[]) => void} draw it is called again on turning
 * @property {(square: string) => { x: number, y: number }} corner
 * @property {(square: string, className: string) => SVGElement} tint
 * @property {(square: string) => SVGElement | undefined} manOn
 */

/**
 * @param {string} letter as in a FEN
 * @param {number} x
 * @param {number} y
 * @returns {SVGElement}
 */
export function piece(letter, x, y) {
  const kind = letter.toLowerCase();
  const side = kind === letter ? "black" : "white";
  return svg("use", {
    href: `board/pieces.svg#${kind}`,
    class: `piece ${side}`,
    x,
    y,
    width: SIDE,
    height: SIDE,
  });
}

/** @returns {Board} */
export function createBoard() {
  const [marks, labels, hints, men, arrows, picker] = Array.from({ length: 6 }, () => svg("g", {}));
  const layers = { marks, hints, arrows, picker };
  /** @type {Map<Layer, () => SVGElement[]>} */
  const painters = new Map();
  /** @type {Map<string, { letter: string, man: SVGElement }>} */
  const drawn = new Map();
  /** @type {Colour} */
  let facing = "white";

  /** @type {Board["corner"]} */
  const corner = (square) => {
    const index = facing === "white" ? SQUARES.indexOf(square) : 63 - SQUARES.indexOf(square);
    return { x: (index % 8) * SIDE, y: Math.floor(index / 8) * SIDE };
  };
  /** @type {Board["tint"]} */
  const tint = (square, className) =>
    svg("rect", { class: className, ...corner(square), width: SIDE, height: SIDE });
  /** @type {Board["draw"]} */
  const draw = (layer, paint) => {
    painters.set(layer, paint);
    layers[layer].replaceChildren(...paint());
  };
  const squares = SQUARES.map((square, index) =>
    tint(square, (index + Math.floor(index / 8)) % 2 ? "dark" : "light"),
  );
  const element = svg(
    "svg",
    { class: "board", viewBox: `0 0 ${8 * SIDE} ${8 * SIDE}`, role: "img" },
    ...[...squares, marks, labels, hints, men, arrows, picker],
  );

  /** @type {Board["show"]} */
  const show = (fen, last, check = last?.check) => {
    // A man that stays keeps its element, so that only the moved ones are drawn again.
    const wanted = menOf(fen);
    for (const square of SQUARES) {
      const [letter, { x, y }] = [wanted.get(square), corner(square)];
      if (drawn.get(square)?.letter !== letter) {
        drawn.get(square)?.man.remove();
        drawn.delete(square);
        if (letter) {
          drawn.set(square, { letter, man: men.appendChild(piece(letter, x, y)) });
        }
      }
    }
    const moved = last ? [last.uci.slice(0, 2), last.uci.slice(2, 4)] : [];
    draw("marks", () => [
      ...moved.map((square) => tint(square, "moved")),
      ...(check ? [tint(check, "check")] : []),
    ]);
    element.setAttribute("aria-label", `Chess position ${fen}`);
  };
  /** @type {Board["face"]} */
  const face = (colour) => {
    facing = colour;
    element.dataset.facing = colour;
    labels.replaceChildren(...coordinates(colour));
    for (const [square, { man }] of drawn) {
      for (const [axis, place] of Object.entries(corner(square))) {
        man.setAttribute(axis, String(place));
      }
    }
    for (const [layer, paint] of painters) {
      draw(layer, paint);
    }
    element.dispatchEvent(new Event("turned"));
  };
  face("white");
  show(START);
  return {
    element,
    show,
    showPly: ({ start, moves }, ply) => show(moves[ply - 1]?.fen ?? start, moves[ply - 1]),
    face,
    facing: () => facing,
    draw,
    corner,
    tint,
    manOn: (square) => drawn.get(square)?.man,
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
    const [from, to] = [board.corner(uci.slice(0, 2)), board.corner(uci.slice(2, 4))];
    const [across, down] = [to.x - from.x, to.y - from.y];
    const [neck, angle] = [Math.hypot(across, down) - 42, Math.atan2(down, across)];
    const transform = `translate(${from.x + SIDE / 2} ${from.y + SIDE / 2}) rotate(${(180 * angle) / Math.PI})`;
    return [svg("path", { class: "arrow", transform, d: `M18-9H${neck}v-17l42 26-42 26v-17H18z` })];
  });
}

/**
 * @param {Colour} facing
 * @returns {SVGElement[]} each in the colour of the squares that it is not on
 */
function coordinates(facing) {
  return [...FILES].flatMap((_, index) => {
    const [shade, line] = [index % 2 ? "dark" : "light", facing === "white" ? index : 7 - index];
    return [
      svg("text", { class: shade, x: (index + 1) * SIDE - 16, y: 8 * SIDE - 6 }, FILES[line]),
      svg("text", { class: shade, x: 4, y: (7 - index) * SIDE + 21 }, String(line + 1)),
    ];
  });
}
