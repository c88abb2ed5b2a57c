// How a chess board and its pieces look.

/** @import { Look } from "./look.js" */

import { svg } from "../dom.js";
import { FILES, SIDE, SQUARES, START } from "./fen.js";

/** @type {Look} */
export const CHESS = {
  name: "Chess",
  squares: SQUARES,
  files: 8,
  margin: 0,
  sides: { white: "White", black: "Black" },
  names: { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" },
  values: { q: 9, r: 5, b: 3, n: 3, p: 1 },
  material: (own, other) => (own > other ? `+${own - other}` : ""),
  start: START,
  ground: () =>
    SQUARES.map((_, index) => {
      const file = index % 8;
      const row = Math.floor(index / 8);
      return CHESS.tint(file * SIDE, row * SIDE, (file + row) % 2 ? "dark" : "light");
    }),
  tint: (x, y, className) => svg("rect", { class: className, x, y, width: SIDE, height: SIDE }),
  piece,
  // Each is in the colour of the squares that it is not on.
  coordinates: (facing) =>
    [...FILES].flatMap((_, index) => {
      const shade = index % 2 ? "dark" : "light";
      const line = facing === "white" ? index : 7 - index;
      return [
        svg("text", { class: shade, x: (index + 1) * SIDE - 16, y: 8 * SIDE - 6 }, FILES[line]),
        svg("text", { class: shade, x: 4, y: (7 - index) * SIDE + 21 }, String(line + 1)),
      ];
    }),
};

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
