// How a shogi board and its pieces look. Sente, whose letters are capitals, takes White's place.

/** @import { Look } from "./look.js" */

import { svg } from "../dom.js";
import { ownerOf, SIDE } from "./fen.js";

const LINES = 9;
const RANKS = "abcdefghi";
const MARGIN = 34;
const MIDDLE = SIDE / 2;

/** @type {Record<string, [name: string, character: string]>} */
const PIECES = {
  k: ["king", "玉"],
  r: ["rook", "飛"],
  b: ["bishop", "角"],
  g: ["gold", "金"],
  s: ["silver", "銀"],
  n: ["knight", "桂"],
  l: ["lance", "香"],
  p: ["pawn", "歩"],
  "+r": ["dragon", "龍"],
  "+b": ["horse", "馬"],
  "+s": ["promoted silver", "全"],
  "+n": ["promoted knight", "圭"],
  "+l": ["promoted lance", "杏"],
  "+p": ["tokin", "と"],
};

/** @type {Look} */
export const SHOGI = {
  name: "Shogi",
  squares: [...RANKS].flatMap((rank) => [...RANKS].map((_, column) => `${LINES - column}${rank}`)),
  files: LINES,
  margin: MARGIN,
  sides: { white: "Sente", black: "Gote" },
  names: Object.fromEntries(Object.entries(PIECES).map(([letter, [name]]) => [letter, name])),
  values: {},
  material: () => "",
  start: "9/9/9/9/9/9/9/9/9 b - 1",
  ground() {
    const lines = Array.from({ length: LINES + 1 }, (_, line) => `M0 ${line}h9M${line} 0v9`);
    return [
      svg("rect", { class: "light", x: -MARGIN, y: -MARGIN, width: "100%", height: "100%" }),
      svg("path", { class: "ruling", transform: `scale(${SIDE})`, d: lines.join("") }),
    ];
  },
  tint: (x, y, className) => svg("rect", { class: className, x, y, width: SIDE, height: SIDE }),
  piece(letter, x, y) {
    // The letter is for those who cannot read the character, or have no font with it.
    const face = svg(
      "g",
      { class: "face", transform: `translate(${MIDDLE} ${MIDDLE})` },
      svg("polygon", { points: "0,-45 31,-33 40,44 -40,44 -31,-33" }),
      svg("text", { y: 12, "font-size": 48 }, PIECES[letter.toLowerCase()][1]),
      svg("text", { y: 37, "font-size": 20 }, letter.toUpperCase()),
    );
    const owner = ownerOf(letter) === "white" ? "sente" : "gote";
    const className = `piece ${owner} ${letter.length > 1 ? "promoted" : ""}`;
    const upright = svg("g", { class: "turns" }, face);
    return svg("g", { class: className }, svg("svg", { x, y, width: SIDE, height: SIDE }, upright));
  },
  coordinates: (facing) =>
    [...RANKS].flatMap((rank, index) => {
      const along = (facing === "white" ? index : LINES - 1 - index) * SIDE + MIDDLE;
      return [
        svg("text", { class: "coordinate", x: along, y: -MARGIN / 2 }, String(LINES - index)),
        svg("text", { class: "coordinate", x: LINES * SIDE + MARGIN / 2, y: along }, rank),
      ];
    }),
};
