// Every generation of a run, newest first.

/** @import { Context, Page } from "../page.js" */
/** @import { Column } from "../parts/table.js" */
/** @import { Generation } from "../types.js" */

import { get } from "../api.js";
import { div, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { learnerName, verdictName } from "../names.js";
import { card } from "../parts/card.js";
import { toastFailure } from "../parts/messages.js";
import { table } from "../parts/table.js";

const ABOUT =
  "Verification reads too high for a candidate that had to win it. Trust the Elo, which is over generation 0.";

/**
 * The address may name a run other than the current one.
 * @param {Context} context
 * @returns {Page}
 */
export function generationsPage({ status, path }) {
  const run = path[0] || status.run;
  /** @type {Column<Generation>[]} */
  const columns = [
    [
      "Generation",
      "",
      ({ number, kind, submitted, variant }) => ({
        text: [String(number), learnerName(kind), variant, submitted !== null && "submitted"]
          .filter(Boolean)
          .join(" · "),
        href: `#/generations/${run}/${number}`,
      }),
    ],
    [
      "Verdict",
      "",
      (each) => ({
        text: verdictName(each),
        className: each.promoted && !each.in_doubt ? "good" : "faint",
      }),
    ],
    [
      "Elo",
      "number",
      ({ rating, promoted }) => (promoted && !rating ? "being rated" : format.elo(rating)),
    ],
    ["Selection", "number", ({ selection }) => format.score(selection)],
    ["Verification", "number", ({ verification }) => format.score(verification)],
    [
      "Positions",
      "number",
      ({ training }) => (training ? format.count(training.train_positions) : format.NONE),
    ],
    ["Training loss", "number", ({ train_loss }) => format.loss(train_loss)],
    ["Holdout loss", "number", ({ holdout_loss }) => format.loss(holdout_loss)],
    ["Time", "number", ({ seconds }) => format.clock(seconds)],
  ];
  const list = table(
    columns,
    "No candidate has been decided yet. The first usually is within a minute.",
  );
  const show = whenChanged((/** @type {Generation[]} */ all) => list.show(all.toReversed()));
  if (run === status.run) {
    return {
      elements: [card("Generations", { about: ABOUT }, list.element)],
      update: (now) => show(now.generations),
    };
  }
  const body = div("");
  get(`runs/${run}`).then(({ name, generations }) => {
    body.append(card(`Generations of ${name}`, { about: ABOUT }, list.element));
    show(generations);
  }, toastFailure);
  return { elements: [body] };
}
