// Replaying the games of a .gib file.

/** @import { Moves } from "../types.js" */

import { MAX_FILE_BYTES, send } from "../api.js";
import { viewer } from "../board/replay.js";
import { div, h, remark } from "../dom.js";
import * as format from "../format.js";
import { card } from "../parts/card.js";
import { field, select } from "../parts/forms.js";
import { warning } from "../parts/messages.js";

/** @typedef {Moves & { cho: string, han: string, result: string }} Recorded */
/** @typedef {{ games: Recorded[], skipped: string[], has_more: boolean }} Records */

const OUTCOMES = new Map([
  ["1-0", "Cho won"],
  ["0-1", "Han won"],
  ["½-½", "Drawn"],
]);

/** @returns {HTMLElement} */
export function recordsCard() {
  const file = h("input", { type: "file", name: "records" });
  const shown = div("stack");
  file.onchange = async () => {
    const chosen = file.files?.[0];
    if (chosen) {
      const parts = await send("POST", "club/janggi/records", chosen.slice(0, MAX_FILE_BYTES)).then(
        recordsView,
        (failure) => [warning(format.cause(failure))],
      );
      shown.replaceChildren(...parts);
    }
  };
  return card("Records", { about: "Replay the games of a .gib file." }, field("File", file), shown);
}

/**
 * @param {Records} records
 * @returns {HTMLElement[]}
 */
function recordsView({ games, skipped, has_more }) {
  const titles = games.map(({ cho, han }) => `${cho || "Cho"} – ${han || "Han"}`);
  const choice = select(
    "record",
    titles.map((title, index) => [index, `${index + 1}. ${title}`]),
  );
  const stage = div("");
  const show = () => {
    const game = games[choice.selectedIndex];
    const title = titles[choice.selectedIndex];
    const outcome = OUTCOMES.get(game.result) ?? "No result";
    const notes = game.moves.map((_, ply) => `ply ${ply + 1} of ${game.moves.length}`);
    stage.replaceChildren(viewer(game, { title, outcome, notes }));
  };
  choice.onchange = show;
  show();
  const notes = [
    ...(has_more ? [`Only the first ${format.count(games.length, "game")} are listed.`] : []),
    ...(skipped[0]
      ? [`${format.count(skipped.length, "record")} skipped. The first: ${skipped[0]}`]
      : []),
  ];
  return [field("Game", choice), ...notes.map((note) => remark(note)), stage];
}
