// The one chess board of every page.

/** @import { Replay } from "../types.js" */

import { svg } from "../dom.js";

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const FILES = "abcdefgh";
/** The side of a square, in the drawing's units. */
const SIDE = 100;

/**
 * @typedef {object} Board
 * @property {SVGElement} element
 * @property {(game: Replay, ply: number) => void} showPly the position after so many plies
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
  const [marks, men] = [svg("g", {}), svg("g", {})];
  const viewBox = `0 0 ${8 * SIDE} ${8 * SIDE}`;
  const element = svg(
    "svg",
    { class: "board", viewBox, role: "img" },
    ...squares(),
    marks,
    ...labels(),
    men,
  );
  /** @type {Map<string, SVGElement>} */
  let drawn = new Map();

  /** @type {(fen: string) => void} */
  const place = (fen) => {
    // A man that stays keeps its element, so that only the moved ones are drawn again.
    const next = new Map(
      menOf(fen).map(([letter, x, y]) => {
        const key = `${letter} ${x} ${y}`;
        return [key, drawn.get(key) ?? men.appendChild(piece(letter, x, y))];
      }),
    );
    for (const [key, man] of drawn) {
      if (!next.has(key)) {
        man.remove();
      }
    }
    drawn = next;
    element.setAttribute("aria-label", `Chess position ${fen}`);
  };
  place(START);
  return {
    element,
    showPly(game, ply) {
      const step = game.moves[ply - 1];
      const moved = step ? [step.uci.slice(0, 2), step.uci.slice(2, 4)] : [];
      const checked = step?.check ? [square(step.check, "check")] : [];
      marks.replaceChildren(...moved.map((name) => square(name, "moved")), ...checked);
      place(step?.fen ?? game.start);
    },
  };
}

/**
 * @param {string} name such as `e4`
 * @param {string} className
 * @returns {SVGElement}
 */
function square(name, className) {
  const [x, y] = [FILES.indexOf(name[0]) * SIDE, (8 - Number(name[1])) * SIDE];
  return svg("rect", { class: className, x, y, width: SIDE, height: SIDE });
}

/** @returns {SVGElement[]} */
function squares() {
  return Array.from({ length: 64 }, (_, index) => {
    const [file, rank] = [index % 8, Math.floor(index / 8)];
    return square(`${FILES[file]}${rank + 1}`, (file + rank) % 2 ? "light" : "dark");
  });
}

/** @returns {SVGElement[]} each in the colour of the squares that it is not on */
function labels() {
  return [...FILES].flatMap((file, index) => {
    const shade = index % 2 ? "dark" : "light";
    return [
      svg("text", { class: shade, x: (index + 1) * SIDE - 16, y: 8 * SIDE - 6 }, file),
      svg("text", { class: shade, x: 4, y: (7 - index) * SIDE + 21 }, String(index + 1)),
    ];
  });
}

/**
 * @param {string} fen
 * @returns {[letter: string, x: number, y: number][]}
 */
function menOf(fen) {
  const cells = fen
    .split(" ")[0]
    .replaceAll("/", "")
    .replace(/\d/g, (gap) => ".".repeat(Number(gap)));
  return [...cells].flatMap((letter, index) =>
    letter === "." ? [] : [[letter, (index % 8) * SIDE, Math.floor(index / 8) * SIDE]],
  );
}
