// What has been played in a room: statistics, and each game with the reader's note on it.

/** @import { Column } from "../parts/table.js" */
/** @import { Game, GameSummary } from "../types.js" */

import { get, send } from "../api.js";
import { outcome } from "../board/game.js";
import { gameList } from "../board/games.js";
import { viewer } from "../board/replay.js";
import { button, div, h } from "../dom.js";
import * as format from "../format.js";
import { card } from "../parts/card.js";
import { copy } from "../parts/dialogs.js";
import { form } from "../parts/forms.js";
import { table } from "../parts/table.js";

/**
 * @typedef {object} Statistics
 * @property {string} name
 * @property {number} wins
 * @property {number} losses
 * @property {number} draws
 * @property {number} moves
 * @property {number} captures
 * @property {number} checks
 * @property {number | null} mean_millis
 * @property {number | null} fastest_millis
 * @property {number | null} slowest_millis
 */

/** @typedef {[title: string, figure: (of: Statistics) => string]} Measure */

/** @type {Measure[]} */
const MEASURES = [
  ["Wins", ({ wins }) => format.count(wins)],
  ["Losses", ({ losses }) => format.count(losses)],
  ["Draws", ({ draws }) => format.count(draws)],
  ["Moves", ({ moves }) => format.count(moves)],
  ["Captures", ({ captures, moves }) => format.percent(captures, moves)],
  ["Checks", ({ checks, moves }) => format.percent(checks, moves)],
  ["Mean thinking time", ({ mean_millis }) => format.thinkingTime(mean_millis)],
  ["Fastest move", ({ fastest_millis }) => format.thinkingTime(fastest_millis)],
  ["Slowest move", ({ slowest_millis }) => format.thinkingTime(slowest_millis)],
];

/**
 * @param {string} room
 * @returns {Promise<HTMLElement[]>}
 */
export async function historyPage(room) {
  /** @type {{ games: GameSummary[], statistics: Statistics[] }} */
  const { games, statistics } = await get(`rooms/${room}/games`);
  /** @type {Column<Measure>[]} */
  const players = statistics.map((of) => [of.name, "number", ([, figure]) => figure(of)]);
  const figures = table([["", "", ([title]) => title], ...players], "");
  figures.show(MEASURES);
  const list = gameList(({ id }) => `#${room}/history/${id}`);
  list.show(games);
  const about = "Captures and checks are a share of all moves.";
  return [
    div(
      "with-side",
      card("Games", {}, list.element),
      card("Statistics", { about }, figures.element),
    ),
  ];
}

/**
 * @param {string} room
 * @param {number} id
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement[]>}
 */
export async function pastGamePage(room, id, signal) {
  const path = `rooms/${room}/games/${id}`;
  /** @type {[{ game: Game, note: string }, { you: string }]} */
  const [{ game, note }, { you }] = await Promise.all([get(path), get(`rooms/${room}`)]);
  const replay = viewer(game, {
    title: `${game.white} – ${game.black}`,
    outcome: outcome(game, game.position.verdict),
    notes: game.moves.map(({ millis }) => format.thinkingTime(millis)),
    facing: game.white === you ? "white" : "black",
  });

  const text = h("textarea", {
    name: "note",
    ariaLabel: "Note",
    value: note,
    rows: 4,
    maxLength: 10_000,
  });
  let saved = note;
  const write = form([text], "Save", async () => {
    const typed = text.value;
    await send("PUT", `${path}/note`, { text: typed });
    saved = typed;
    return "The note is saved.";
  });
  // Whoever leaves without saving loses nothing.
  text.onchange = () => write.requestSubmit();
  window.addEventListener(
    "beforeunload",
    (event) => text.value !== saved && event.preventDefault(),
    { signal },
  );
  const pgn = button("Copy PGN", () => copy(game.pgn, "The PGN"));
  return [
    card("Replay", { tools: [pgn] }, replay),
    card("Note", { about: "Only you see it." }, write),
  ];
}
