// A finished game on a board, with its moves to step through.

/** @import { Moves, Replay } from "../types.js" */

import { div, h, remark } from "../dom.js";
import * as format from "../format.js";
import { createBoard, lookOf } from "./board.js";
import { moveList } from "./move-list.js";
import { boardTools, moveName, steerByKeys } from "./stepping.js";

/**
 * @param {Replay} game
 * @param {(player: string) => string} nameOf
 * @returns {HTMLElement}
 */
export function replayViewer(game, nameOf) {
  const notes = game.moves.map(({ opening, score }) =>
    opening ? "a random opening move" : format.evaluation(score),
  );
  const title = `${nameOf(game.white)} – ${nameOf(game.black)}`;
  return viewer(game, { title, outcome: `${game.result}, by ${game.ending}`, notes });
}

/**
 * @param {Moves} game
 * @param {{ title: string, outcome: string, notes: string[] }} about it has a note for each move
 * @returns {HTMLElement}
 */
export function viewer(game, { title, outcome, notes }) {
  const board = createBoard(lookOf(game.start));
  const caption = remark();
  const list = moveList(board, (ply) => {
    board.showPly(game, ply);
    caption.textContent = ply > 0 ? `${moveName(game, ply)} · ${notes[ply - 1]}` : "The start";
  });
  list.show(game, 0);
  const heading = div("", h("h3", {}, title), remark(outcome));
  return h(
    "div",
    {
      className: "replay",
      tabIndex: 0,
      role: "group",
      ariaLabel: "Replay; the arrow keys step through it",
      onkeydown: steerByKeys(board, list.ways),
    },
    board.element,
    div("stack", heading, list.element, caption, boardTools(board, list.ways)),
  );
}
