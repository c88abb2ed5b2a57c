// Going through a game's moves, by button or by key.

/** @import { Moves } from "../types.js" */
/** @import { Board } from "./board.js" */

import { button, div, h } from "../dom.js";
import { numbered } from "./fen.js";
import { themeChoice } from "./theme.js";

/** @typedef {{ first(): void, back(): void, forth(): void, last(): void }} Ways */

/** @type {[way: keyof Ways, key: string, label: string, sign: string][]} */
const STEPS = [
  ["first", "Home", "First position", "«"],
  ["back", "ArrowLeft", "Previous move", "‹"],
  ["forth", "ArrowRight", "Next move", "›"],
  ["last", "End", "Last position", "»"],
];

/**
 * @param {Moves} game
 * @param {number} ply from 1
 * @param {boolean} [followsOn]
 * @returns {string} such as `12… Nf6`
 */
export function moveName({ start, moves }, ply, followsOn) {
  return ply > 0 ? numbered(moves[ply - 2]?.fen ?? start, moves[ply - 1].san, followsOn) : "Start";
}

/**
 * @param {Board} board
 * @param {Ways} ways
 * @param {...HTMLElement} extras
 * @returns {HTMLElement} the buttons that stand under a board
 */
export function boardTools(board, ways, ...extras) {
  const steps = STEPS.map(([way, , ariaLabel, sign]) =>
    h("button", { type: "button", ariaLabel, onclick: () => ways[way]() }, sign),
  );
  const turn = button("Flip", () => flip(board));
  turn.title = "Flip the board (f)";
  const tools = div("row compact", ...extras, turn, themeChoice());
  return div("row apart", div("segments stepping", ...steps), tools);
}

/**
 * @param {Board} board
 * @param {Ways} ways
 * @returns {(event: KeyboardEvent) => void} it leaves alone the keys that a control needs
 */
export function steerByKeys(board, ways) {
  return (event) => {
    const step = STEPS.find(([, key]) => key === event.key);
    const isTaken =
      event.target instanceof Element &&
      event.target.closest("input, select, textarea, dialog, .plot");
    if (isTaken || event.defaultPrevented || event.altKey || event.metaKey || event.ctrlKey) {
      return;
    }
    if (step) {
      event.preventDefault();
      ways[step[0]]();
    } else if (event.key === "f") {
      event.preventDefault();
      flip(board);
    }
  };
}

/**
 * @param {Board} board
 * @returns {void}
 */
function flip(board) {
  board.face(board.facing() === "white" ? "black" : "white");
}
