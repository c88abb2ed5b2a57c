// A game on a board, with its moves to step through by button or arrow key.

/** @import { Replay } from "../types.js" */

import { div, h, remark } from "../dom.js";
import * as format from "../format.js";
import { createBoard } from "./board.js";

/**
 * @param {Replay} game
 * @param {number} ply from 1
 * @returns {string} such as `12… Nf6`
 */
export function moveName(game, ply) {
  const [, mover, , , , number] = (game.moves[ply - 2]?.fen ?? game.start).split(" ");
  return ply > 0 ? `${number}${mover === "w" ? "." : "…"} ${game.moves[ply - 1].san}` : "Start";
}

/**
 * @param {Replay} game
 * @param {(player: string) => string} nameOf
 * @returns {HTMLElement}
 */
export function replayViewer(game, nameOf) {
  const [board, caption] = [createBoard(), remark()];
  let shown = 0;
  const moves = game.moves.map(({ san, opening }, index) => {
    const name = moveName(game, index + 1);
    const text = index === 0 || !name.includes("…") ? name : san;
    const className = opening ? "opening" : "";
    return h(
      "button",
      { type: "button", className, tabIndex: -1, onclick: () => go(index + 1) },
      text,
    );
  });
  const list = div("moves", ...moves);

  /** @type {(ply: number) => void} */
  const go = (ply) => {
    shown = Math.max(0, Math.min(ply, moves.length));
    board.showPly(game, shown);
    moves.forEach((move, index) => {
      move.ariaCurrent = index + 1 === shown ? "step" : null;
    });
    list.scrollTop = (moves[shown - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
    const step = game.moves[shown - 1];
    const note = step?.opening ? "a random opening move" : format.evaluation(step?.score ?? null);
    caption.textContent = step ? `${moveName(game, shown)} · ${note}` : "The start";
  };
  /** @type {[key: string, label: string, sign: string, target: () => number][]} */
  const steps = [
    ["Home", "First position", "«", () => 0],
    ["ArrowLeft", "Previous move", "‹", () => shown - 1],
    ["ArrowRight", "Next move", "›", () => shown + 1],
    ["End", "Last position", "»", () => moves.length],
  ];
  const buttons = steps.map(([, ariaLabel, sign, target]) =>
    h("button", { type: "button", ariaLabel, onclick: () => go(target()) }, sign),
  );
  const title = h("h3", {}, `${nameOf(game.white)} – ${nameOf(game.black)}`);
  const side = div(
    "stack",
    div("", title, remark(`${game.result}, by ${game.ending}`)),
    list,
    div("row apart", div("segments", ...buttons), caption),
  );
  const element = h(
    "div",
    {
      className: "replay",
      tabIndex: 0,
      role: "group",
      ariaLabel: "Replay; the arrow keys step through it",
    },
    board.element,
    side,
  );
  element.onkeydown = (event) => {
    const step = steps.find(([key]) => key === event.key);
    if (step) {
      event.preventDefault();
      go(step[3]());
    }
  };
  go(0);
  return element;
}
