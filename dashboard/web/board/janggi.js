// How a Janggi board and its pieces look. Cho, who moves first, takes White's place.

/** @import { Look } from "./look.js" */

import { svg } from "../dom.js";
import { SIDE, squaresOf } from "./fen.js";

const FILES = "abcdefghi";
const RANKS = 10;
const MIDDLE = SIDE / 2;
const MARGIN = 34;
/** Han gets these points for moving second. */
const DEOM = 1.5;

/** @type {Record<string, [cho: string, han: string, initial: string, radius: number]>} */
const PIECES = {
  k: ["楚", "漢", "K", 50],
  r: ["車", "車", "R", 44],
  c: ["包", "包", "C", 44],
  n: ["馬", "馬", "H", 44],
  b: ["象", "象", "E", 44],
  a: ["士", "士", "A", 37],
  p: ["卒", "兵", "P", 37],
};

/** The four set-ups, named by the horses and elephants on the files b, c, g and h. */
export const SET_UPS = ["nbbn", "nbnb", "bnbn", "bnnb"];

/**
 * @param {string} cho one of `SET_UPS`
 * @param {string} han
 * @returns {string} a FEN
 */
export function startOf(cho, han) {
  /** @type {(setUp: string) => string} */
  const rank = (setUp) => `r${setUp.slice(0, 2)}a1a${setUp.slice(2)}r`;
  const middle = "4k4/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/4K4";
  return `${rank(han)}/${middle}/${rank(cho).toUpperCase()} w - - 0 1`;
}

/** @type {Look} */
export const JANGGI = {
  name: "Janggi",
  squares: squaresOf(FILES, RANKS),
  files: FILES.length,
  margin: MARGIN,
  sides: { white: "Cho", black: "Han" },
  names: {
    k: "king",
    r: "chariot",
    c: "cannon",
    n: "horse",
    b: "elephant",
    a: "advisor",
    p: "pawn",
  },
  values: { r: 13, c: 7, n: 5, b: 3, a: 3, p: 2 },
  material: (own, _, side) => `${own + (side === "black" ? DEOM : 0)} points`,
  start: startOf(SET_UPS[0], SET_UPS[0]),
  ground() {
    const ranks = Array.from({ length: RANKS }, (_, row) => `M0 ${row}h8`);
    const files = [...FILES].map((_, file) => `M${file} 0v9`);
    const palaces = [0, 7].map((row) => `M3 ${row}l2 2m0-2l-2 2`);
    const transform = `translate(${MIDDLE} ${MIDDLE}) scale(${SIDE})`;
    return [
      svg("rect", { class: "light", x: -MARGIN, y: -MARGIN, width: "100%", height: "100%" }),
      svg("path", { class: "ruling", transform, d: [...ranks, ...files, ...palaces].join("") }),
    ];
  },
  tint: (x, y, className) =>
    svg("circle", { class: className, cx: x + MIDDLE, cy: y + MIDDLE, r: MIDDLE + 3 }),
  piece(letter, x, y) {
    const isHan = letter in PIECES;
    const [cho, han, initial, radius] = PIECES[letter.toLowerCase()];
    const corners = Array.from({ length: 8 }, (_, index) => {
      const angle = ((index + 0.5) * Math.PI) / 4;
      return [Math.cos(angle), Math.sin(angle)].map((part) => (radius * part).toFixed(1));
    });
    // The initial is for those who cannot read the character, or have no font with it.
    const face = svg(
      "g",
      { transform: `translate(${MIDDLE} ${MIDDLE})` },
      svg("polygon", { points: corners.join(" ") }),
      svg("text", { y: 0.22 * radius, "font-size": 1.05 * radius }, isHan ? han : cho),
      svg("text", { y: 0.76 * radius, "font-size": 0.42 * radius }, initial),
    );
    const place = { x, y, width: SIDE, height: SIDE };
    return svg("g", { class: `piece ${isHan ? "han" : "cho"}` }, svg("svg", place, face));
  },
  coordinates(facing) {
    /** @type {(index: number, count: number) => number} */
    const turned = (index, count) => (facing === "white" ? index : count - 1 - index);
    /** @type {(x: number, y: number, text: string) => SVGElement} */
    const label = (x, y, text) => svg("text", { class: "coordinate", x, y }, text);
    return [
      ...[...FILES].map((file, index) =>
        label(turned(index, FILES.length) * SIDE + MIDDLE, RANKS * SIDE + MARGIN / 2, file),
      ),
      ...Array.from({ length: RANKS }, (_, row) =>
        label(-MARGIN / 2 + 2, turned(row, RANKS) * SIDE + MIDDLE, String(RANKS - row)),
      ),
    ];
  },
};
