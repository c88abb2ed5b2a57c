// What has been played in a room: statistics, and a list of the games with the reader's notes.

/** @import { Column } from "../parts/table.js" */
/** @import { GameSummary } from "../types.js" */

import { get } from "../api.js";
import { gameList } from "../board/games.js";
import { div } from "../dom.js";
import * as format from "../format.js";
import { card } from "../parts/card.js";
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

const NOTE_SHOWN = 120;
/** @type {Measure[]} */
const MEASURES = [
  ["Win rate", ({ wins, losses, draws }) => format.percent(wins, wins + losses + draws)],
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
  const list = gameList(
    ({ id }) => `#${room}/history/${id}`,
    [
      "Your note",
      "wraps note",
      ({ note = "" }) => (note.length > NOTE_SHOWN ? `${note.slice(0, NOTE_SHOWN)}…` : note),
    ],
  );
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
