// What stands around a board: each side's name, captures and clock, and the evaluation bar.

/** @import { Colour } from "../types.js" */
/** @import { Board } from "./board.js" */

import { div, h, setText } from "../dom.js";
import * as format from "../format.js";
import { ownerOf, piecesOf } from "./fen.js";
import { pieceIcon } from "./look.js";
import { letDraw } from "./shapes.js";

/** @type {Colour[]} */
const COLOURS = ["white", "black"];
/** A lead of this many centipawns fills 73% of the bar, as it wins 73% of the points. */
const SCORE_SCALE = 272;

/**
 * @typedef {object} Frame
 * @property {HTMLElement} element
 * @property {(game: { white?: string, black?: string, start: string }) => void} showPlayers
 * @property {(side: Colour | undefined) => void} showTurn
 * @property {(centipawns: number | null) => void} showScore for White; null hides the bar
 * @property {(share: number | null, text: string) => void} showShare of the points that White expects
 * @property {HTMLElement[]} clocks White's and Black's
 */

/**
 * @param {Board} board
 * @returns {Frame}
 */
export function boardFrame(board) {
  const { look } = board;
  const plates = COLOURS.map(() => {
    const name = h("strong", {});
    const taken = h("span", { className: "captured" });
    const material = h("span", { className: "quiet material" });
    const clock = h("span", { className: "clock", role: "timer", hidden: true });
    return { name, taken, material, clock, element: div("name", name, taken, material, clock) };
  });
  const bar = h("div", { className: "eval-bar", role: "meter", ariaLabel: "Evaluation" }, div(""));
  const element = div(
    `framed ${look.name.toLowerCase()}`,
    plates[1].element,
    bar,
    board.element,
    plates[0].element,
  );
  let start = look.start;

  const showMaterial = () => {
    const [before, now] = [start, board.fen()].map((fen) => [
      ...piecesOf(fen, look.squares).values(),
    ]);
    const sums = COLOURS.map((side) =>
      kindsOf(now, side).reduce((sum, kind) => sum + (look.values[kind] ?? 0), 0),
    );
    COLOURS.forEach((side, index) => {
      const other = COLOURS[1 - index];
      const kinds = lost(Object.keys(look.values), kindsOf(before, other), kindsOf(now, other));
      const icons = kinds.map((kind) =>
        pieceIcon(look, other === "white" ? kind.toUpperCase() : kind),
      );
      const { taken, material } = plates[index];
      taken.replaceChildren(...icons);
      taken.role = "img";
      taken.ariaLabel = `Captured: ${kinds.map((kind) => look.names[kind]).join(", ") || "nothing"}`;
      setText(material, look.material(sums[index], sums[1 - index], side));
    });
  };
  /** @type {Frame["showShare"]} */
  const showShare = (share, text) => {
    bar.classList.toggle("idle", share === null);
    bar.style.setProperty("--share", `${100 * (share ?? 0.5)}%`);
    bar.ariaValueNow = String(Math.round(100 * (share ?? 0.5)));
    bar.ariaValueText = text;
    bar.title = text;
  };
  const turn = () => {
    element.dataset.facing = board.facing();
  };
  /** @type {Frame["showPlayers"]} */
  const showPlayers = (game) => {
    start = game.start;
    COLOURS.forEach((side, index) => {
      setText(plates[index].name, game[side] || look.sides[side]);
    });
    showMaterial();
  };
  board.element.addEventListener("shown", showMaterial);
  board.element.addEventListener("turned", turn);
  letDraw(board);
  turn();
  showPlayers({ start });
  showShare(null, "");
  return {
    element,
    showPlayers,
    showTurn(side) {
      COLOURS.forEach((each, index) => {
        plates[index].name.classList.toggle("to-move", each === side);
      });
    },
    showScore: (score) =>
      showShare(
        score === null ? null : 1 / (1 + Math.exp(-score / SCORE_SCALE)),
        format.evaluation(score),
      ),
    showShare,
    clocks: plates.map(({ clock }) => clock),
  };
}

/**
 * @param {string[]} letters
 * @param {Colour} side
 * @returns {string[]} that side's, in small letters
 */
function kindsOf(letters, side) {
  return letters.filter((letter) => ownerOf(letter) === side).map((letter) => letter.toLowerCase());
}

/**
 * @param {string[]} kinds
 * @param {string[]} before
 * @param {string[]} now
 * @returns {string[]} a side's pieces that have been captured, which a promoted pawn has not
 */
function lost(kinds, before, now) {
  /** @type {(kind: string) => number} */
  const missing = (kind) =>
    before.filter((each) => each === kind).length - now.filter((each) => each === kind).length;
  const promoted = kinds.reduce((sum, kind) => sum + Math.max(0, -missing(kind)), 0);
  return kinds.flatMap((kind) =>
    Array(Math.max(0, missing(kind) - (kind === "p" ? promoted : 0))).fill(kind),
  );
}
