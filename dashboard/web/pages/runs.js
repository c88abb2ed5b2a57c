// The data folder's runs, and their curves side by side.

/** @import { Measure } from "../charts/elo.js" */
/** @import { Context, Page } from "../page.js" */
/** @import { Column } from "../parts/table.js" */
/** @import { Generation, RunSummary } from "../types.js" */

import { get } from "../api.js";
import { createChart, seriesColour } from "../charts/chart.js";
import { MEASURES, ratingCurve, timeline } from "../charts/elo.js";
import { div, h, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { learnerName } from "../names.js";
import { repeat } from "../page.js";
import { card } from "../parts/card.js";
import { segments } from "../parts/forms.js";
import { toastFailure } from "../parts/messages.js";
import { table } from "../parts/table.js";

const POLL_MILLIS = 5000;
/** At first this many of the newest runs are compared. */
const COMPARED = 3;

/** @type {Column<RunSummary>[]} */
const COLUMNS = [
  ["Run", "", ({ run }) => ({ text: run, href: `#/generations/${run}` })],
  ["State", "", ({ current }) => (current ? { text: "Current", className: "good" } : "Kept")],
  [
    "Champion",
    "",
    ({ champion }) => `Generation ${champion.generation} (${learnerName(champion.kind)})`,
  ],
  ["Games", "number", ({ games }) => format.count(games)],
  ["Running time", "number", ({ seconds }) => format.clock(seconds)],
];

/**
 * @param {Context} context
 * @returns {Page}
 */
export function runsPage({ status, signal }) {
  const list = table(COLUMNS, "Loading…");
  const ticks = div("row");
  const chart = createChart("The Elo curves of the chosen runs", signal);
  /** @type {Map<string, Generation[]>} */
  const histories = new Map();
  /** @type {Measure} */
  let measure = "number";

  const draw = async () => {
    const boxes = [...ticks.querySelectorAll("input")];
    for (const { value } of boxes.filter(
      ({ checked, value }) => checked && !histories.has(value),
    )) {
      await get(`runs/${value}`).then((run) => histories.set(value, run.generations), toastFailure);
    }
    const chosen = boxes.flatMap(({ checked, value }, index) =>
      checked ? [{ run: value, index, generations: histories.get(value) ?? [] }] : [],
    );
    const all = chosen.flatMap(({ generations }) => generations);
    const along = timeline(measure, all);
    chart.draw({
      series: chosen.map(({ run, index, generations }) =>
        ratingCurve(generations, along, seriesColour(index), run),
      ),
      x: along.axis,
      whenEmpty: all.some(({ rating }) => rating)
        ? undefined
        : "None of the chosen runs has a rating yet.",
    });
  };
  const offerRuns = whenChanged((/** @type {string[]} */ runs) => {
    /** @type {(run: string, index: number) => HTMLElement} */
    const tick = (run, index) =>
      h(
        "label",
        { className: "tick" },
        h("input", { type: "checkbox", value: run, checked: index < COMPARED, onchange: draw }),
        run,
      );
    ticks.replaceChildren(...runs.map(tick));
    draw();
  });
  repeat(POLL_MILLIS, signal, async () => {
    /** @type {RunSummary[]} */
    const runs = (await get("runs")).runs.toReversed();
    list.show(runs);
    offerRuns(runs.map(({ run }) => run));
  });
  const follow = whenChanged((/** @type {Generation[]} */ generations) => {
    histories.set(status.run, generations);
    draw();
  });
  const axis = segments("Elo by", MEASURES, (chosen) => {
    measure = chosen;
    draw();
  });
  const about = "Each is measured from its own generation 0, so compare runs that started alike.";
  chart.element.classList.add("tall");
  return {
    elements: [
      card("Runs", { about: "A reset starts a new run and keeps the old one." }, list.element),
      card("Elo compared", { about, tools: [axis] }, ticks, chart.element),
    ],
    update: ({ generations }) => follow(generations),
  };
}
