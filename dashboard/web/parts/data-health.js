// Whether the newest games look as they should.

/** @import { Context } from "../page.js" */
/** @import { DataHealth } from "../types.js" */

import { get } from "../api.js";
import { div, h, setText, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { sideNames } from "../names.js";
import { repeat } from "../page.js";
import { bars, card, facts } from "./card.js";

const POLL_MILLIS = 10_000;
const PLIES_PER_BIN = 20;
/** The last bar takes all longer games. */
const BINS = 10;

/**
 * @param {Context} context
 * @returns {HTMLElement}
 */
export function dataHealth({ status, signal }) {
  const about = h("span", {}, "It appears with the first games.");
  const body = div("columns narrow");
  const show = whenChanged((/** @type {DataHealth} */ health) => {
    setText(about, `The newest ${format.count(health.games, "game")} of the replay buffer.`);
    body.replaceChildren(...sections(health, sideNames(status.game)));
  });
  repeat(POLL_MILLIS, signal, async () => {
    const health = await get(`runs/${status.run}/data-health`);
    if (health.games > 0) {
      show(health);
    }
  });
  return card("Data health", { about }, body);
}

/**
 * @param {DataHealth} health
 * @param {string[]} sides
 * @returns {HTMLElement[]}
 */
function sections(health, [first, second]) {
  /** @type {(rows: [string, number][]) => HTMLElement} */
  const shares = (rows) =>
    bars(rows.map(([label, count]) => [label, count, format.percent(count, health.games)]));
  /** @type {(title: string, body: HTMLElement) => HTMLElement} */
  const titled = (title, body) => div("stack", h("h3", {}, title), body);
  const endings = Object.entries(health.endings).sort(([, one], [, other]) => other - one);
  const results = shares([
    [`${first} wins`, health.white_wins],
    ["Draw", health.draws],
    [`${second} wins`, health.black_wins],
  ]);
  const duplicates = facts([
    ["Positions", format.percent(health.duplicate_positions, health.positions)],
    ["Whole games", format.count(health.duplicate_games)],
  ]);
  return [
    div("stack", titled("Results", results), titled("Duplicates", duplicates)),
    titled("Length in plies", shares(lengths(health.lengths))),
    titled("Endings", shares(endings.map(([name, count]) => [format.capitalised(name), count]))),
  ];
}

/**
 * @param {number[]} counts
 * @returns {[string, number][]}
 */
function lengths(counts) {
  return counts.slice(0, BINS).map((count, bin) => {
    const from = bin * PLIES_PER_BIN;
    return bin < BINS - 1
      ? [`${from}–${from + PLIES_PER_BIN - 1}`, count]
      : [`${from} or more`, counts.slice(bin).reduce((sum, more) => sum + more)];
  });
}
