// The newest game from a worker, move by move. Workers play far too fast to watch, so it is slowed down.

/** @import { Context } from "../page.js" */
/** @import { Replay } from "../types.js" */

import { get } from "../api.js";
import { createBoard } from "../board/board.js";
import { JANGGI } from "../board/janggi.js";
import { moveName } from "../board/stepping.js";
import { div, h, remark } from "../dom.js";
import * as format from "../format.js";
import { repeat, sleep } from "../page.js";
import { card } from "../parts/card.js";

const MOVE_MILLIS = 450;
const REST_MILLIS = 2000;

/**
 * @param {Context} context
 * @returns {HTMLElement}
 */
export function liveGame({ status, signal }) {
  const board = createBoard(status.game === "janggi" ? JANGGI : undefined);
  const source = h("span", {}, "Waiting for the first game");
  const move = remark();
  const score = remark();
  const hold = h("button", { type: "button", className: "small" }, "Hold");
  let isHeld = false;
  hold.onclick = () => {
    isHeld = !isHeld;
    hold.textContent = isHeld ? "Go on" : "Hold";
  };

  repeat(REST_MILLIS, signal, async () => {
    /** @type {{ worker: string, game: Replay } | null} */
    const newest = await get(`runs/${status.run}/newest-game`);
    if (!newest) {
      return;
    }
    const { worker, game } = newest;
    source.textContent = `From ${worker}, slowed down`;
    let ply = game.moves.findIndex(({ opening }) => !opening);
    while (ply < game.moves.length && !signal.aborted) {
      if (!isHeld) {
        ply += 1;
        board.showPly(game, ply);
        const end = ply === game.moves.length ? ` · ${game.result}, ${game.ending}` : "";
        move.textContent = moveName(game, ply) + end;
        score.textContent = format.evaluation(game.moves[ply - 1]?.score ?? null);
      }
      await sleep(MOVE_MILLIS);
    }
  });
  return card(
    "Live game",
    { about: source, tools: [hold] },
    board.element,
    div("row apart caption", move, score),
  );
}
