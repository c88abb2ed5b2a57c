// The table of generations, newest first.

/** @import { Generation } from "./status.js" */

import { byId, element, whenChanged } from "./dom.js";
import * as format from "./format.js";

/** @type {Record<string, string>} */
const VERDICTS = {
  promoted: "Promoted",
  lost_selection: "Lost selection",
  lost_verification: "Failed verification",
  unproven: "Unproven",
};

/** @type {[title: string, className: string, text: (generation: Generation) => string][]} */
const COLUMNS = [
  ["#", "number", ({ number }) => String(number)],
  ["Time", "number", ({ seconds }) => format.clock(seconds)],
  ["Learner", "", ({ kind }) => format.learner(kind)],
  ["Verdict", "verdict", ({ verdict, reason }) => VERDICTS[verdict] ?? `It ${reason}`],
  ["Rating", "number", rating],
  ["Selection", "number", ({ selection }) => format.score(selection)],
  ["Verification", "number", ({ verification }) => format.score(verification)],
  ["Positions", "number", ({ training }) => format.count(training?.train_positions ?? 0)],
  ["Training loss", "number", ({ train_loss }) => format.loss(train_loss)],
  ["Holdout loss", "number", ({ holdout_loss }) => format.loss(holdout_loss)],
];

export const drawGenerations = whenChanged((/** @type {Generation[]} */ generations) => {
  const titles = COLUMNS.map(([title, className]) => element("th", className, title));
  const rows = generations.length > 0 ? generations.map(row).reverse() : [emptyRow()];
  byId("generations").replaceChildren(
    element("thead", "", element("tr", "", ...titles)),
    element("tbody", "", ...rows),
  );
});

/**
 * @param {Generation} generation
 * @returns {string}
 */
function rating(generation) {
  return generation.promoted && !generation.rating ? "being rated" : format.elo(generation.rating);
}

/**
 * @param {Generation} generation
 * @returns {HTMLElement}
 */
function row(generation) {
  const cells = COLUMNS.map(([, className, text]) => element("td", className, text(generation)));
  return element("tr", generation.promoted ? "promoted" : "rejected", ...cells);
}

/** @returns {HTMLElement} */
function emptyRow() {
  const cell = element("td", "quiet", "The first candidate is on its way.");
  cell.setAttribute("colspan", String(COLUMNS.length));
  return element("tr", "", cell);
}
