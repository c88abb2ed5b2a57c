// Which versions of Pawl the fleet runs, and its trainers.

/** @import { Page } from "../page.js" */
/** @import { Cell, Column } from "./table.js" */
/** @import { Status, Trainer } from "../types.js" */

import { div } from "../dom.js";
import * as format from "../format.js";
import { card } from "./card.js";
import { table } from "./table.js";

/**
 * @typedef {object} Build
 * @property {string} version
 * @property {string} engine
 * @property {boolean} isCurrent whether it is the coordinator's
 * @property {number} workers
 * @property {number} share
 */

/** @type {Column<Build>[]} */
const BUILDS = [
  [
    "Pawl",
    "",
    ({ version, isCurrent }) =>
      isCurrent ? { text: `${version}, as the coordinator`, className: "good" } : version,
  ],
  ["Engine", "", ({ engine }) => engine],
  [
    "Workers",
    "number",
    ({ workers, share }) => `${format.count(workers)} (${Math.round(100 * share)}%)`,
  ],
];

/** @type {Column<Trainer>[]} */
const TRAINERS = [
  ["Trainer", "", ({ name }) => name],
  ["Pawl", "", ({ version }) => version || format.NONE],
  ["Now", "", activityOf],
];

/** @returns {Page} */
export function rolloutPart() {
  const builds = table(BUILDS, "No worker is connected.");
  const trainers = table(TRAINERS, "No trainer is connected.");
  const about =
    "All versions play self-play. A match is played by the engine that most workers have.";
  return {
    elements: [
      div(
        "columns",
        card("Versions", { about }, builds.element),
        card("Trainers", {}, trainers.element),
      ),
    ],
    update(status) {
      builds.show(buildsOf(status));
      trainers.show(status.trainers);
    },
  };
}

/**
 * @param {Trainer} trainer
 * @returns {Cell}
 */
function activityOf({ training, notice }) {
  if (notice) {
    return { text: `Passed over: ${notice}`, className: "bad" };
  }
  return training ? "Training" : "Waiting";
}

/**
 * @param {Status} status
 * @returns {Build[]} the most common first
 */
function buildsOf(status) {
  const known = status.workers.filter(({ connected, engine_id }) => connected && engine_id);
  /** @type {Map<string, Build>} */
  const builds = new Map();
  for (const { version, engine_id: engine } of known) {
    const key = JSON.stringify([version, engine]);
    const workers = (builds.get(key)?.workers ?? 0) + 1;
    const isCurrent = version === status.version && engine === status.engine_id;
    builds.set(key, { version, engine, isCurrent, workers, share: workers / known.length });
  }
  return [...builds.values()].sort((one, other) => other.workers - one.workers);
}
