// The data folder's runs, with their curves and their settings side by side.

/** @import { Measure } from "../charts/elo.js" */
/** @import { Context, Page } from "../page.js" */
/** @import { Column } from "../parts/table.js" */
/** @import { Declaration, Generation, RunSummary } from "../types.js" */

import { get, send } from "../api.js";
import { createChart, seriesColour } from "../charts/chart.js";
import { MEASURES, OVER_THE_START, ratingCurve, timeline } from "../charts/elo.js";
import { div, h, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { learnerName } from "../names.js";
import { repeat } from "../page.js";
import { card } from "../parts/card.js";
import { field, form, segments, tick } from "../parts/forms.js";
import { toastFailure } from "../parts/messages.js";
import { table } from "../parts/table.js";

const POLL_MILLIS = 5000;
/** At first this many of the newest runs are compared. */
const COMPARED = 3;

/** @type {Column<RunSummary>[]} */
const COLUMNS = [
  ["Run", "", ({ run, name }) => ({ text: name, href: `#/generations/${run}` })],
  ["Began", "", ({ created }) => (created ? format.moment(1000 * created) : format.NONE)],
  ["State", "", ({ current }) => (current ? { text: "Current", className: "good" } : "Kept")],
  [
    "Champion",
    "",
    ({ champion }) => `Generation ${champion.generation} (${learnerName(champion.kind)})`,
  ],
  ["Games", "number", ({ games }) => format.count(games)],
  ["Running time", "number", ({ seconds }) => format.clock(seconds)],
  [
    "",
    "",
    ({ run, game, current }) => ({
      text: "Play its champion",
      href: `#/${game === "chess" ? "play" : game}/${current ? "" : `${run}/`}champion`,
    }),
  ],
];

/**
 * @param {Context} context
 * @returns {Page}
 */
export function runsPage({ status, session, signal }) {
  const list = table(COLUMNS, "Loading…");
  const ticks = div("row");
  const chart = createChart("The Elo curves of the chosen runs", signal);
  /** @type {Map<string, Generation[]>} */
  const histories = new Map();
  /** @type {Measure} */
  let measure = "number";

  const differences = div("");
  /** @type {Map<string, Declaration[]>} */
  const settings = new Map();
  /** @type {Map<string, boolean>} */
  const ticked = new Map();
  /** @type {{ run: string, name: string }[]} the newest first */
  let runs = [];

  const draw = async () => {
    const isChosen = (/** @type {{ run: string }} */ { run }) => ticked.get(run);
    for (const { run } of runs.filter(isChosen).filter(({ run }) => !settings.has(run))) {
      const asked = Promise.all([get(`runs/${run}`), get(`runs/${run}/declarations`)]);
      await asked.then(([{ generations }, declarations]) => {
        histories.set(run, histories.get(run) ?? generations);
        settings.set(run, declarations);
      }, toastFailure);
    }
    const chosen = runs.filter(isChosen);
    const all = chosen.flatMap(({ run }) => histories.get(run) ?? []);
    const along = timeline(measure, all);
    chart.draw({
      series: chosen.map((each) =>
        ratingCurve(
          histories.get(each.run) ?? [],
          along,
          seriesColour(runs.indexOf(each)),
          each.name,
        ),
      ),
      x: along.axis,
      y: OVER_THE_START,
      whenEmpty: all.some(({ rating }) => rating)
        ? undefined
        : "None of the chosen runs has a rating yet.",
    });
    differences.replaceChildren(
      differenceTable(chosen.map(({ run, name }) => [name, settings.get(run) ?? []])),
    );
  };
  const offerRuns = whenChanged((/** @type {typeof runs} */ all) => {
    runs = all;
    const boxes = all.map(({ run, name }, index) => {
      ticked.set(run, ticked.get(run) ?? index < COMPARED);
      return tick(run, name, !!ticked.get(run), (isTicked) => {
        ticked.set(run, isTicked);
        draw();
      });
    });
    ticks.replaceChildren(...boxes);
    draw();
  });
  const listRuns = async () => {
    /** @type {RunSummary[]} */
    const all = (await get("runs")).runs.toReversed();
    list.show(all);
    offerRuns(all.map(({ run, name }) => ({ run, name })));
  };
  repeat(POLL_MILLIS, signal, listRuns);
  const name = h("input", { name: "name", value: status.name, required: true, maxLength: 60 });
  const rename = form([field("The current run's name", name)], "Rename", async () => {
    await send("PUT", `runs/${status.run}/name`, { name: name.value });
    await listRuns();
  });
  rename.hidden = !session.may_steer;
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
      card(
        "Runs",
        { about: "A reset starts a new run and keeps the old one." },
        list.element,
        rename,
      ),
      card("Elo compared", { about, tools: [axis] }, ticks, chart.element),
      card("Settings that differ", {}, differences),
    ],
    update: ({ generations }) => follow(generations),
  };
}

/**
 * @param {[name: string, settings: Declaration[]][]} runs
 * @returns {HTMLElement}
 */
function differenceTable(runs) {
  /** @type {(settings: Declaration[], key: string) => string} */
  const valueIn = (settings, key) =>
    settings.find((each) => each.key === key)?.value ?? format.NONE;
  const applied = runs.flatMap(([, settings]) => settings.filter(({ applies }) => applies));
  const keys = [...new Set(applied.map(({ key }) => key))];
  /** @type {Column<string>[]} */
  const columns = runs.map(([name, settings]) => [name, "", (key) => valueIn(settings, key)]);
  const whenEmpty = runs.length > 1 ? "Their settings are the same." : "Choose two runs or more.";
  const list = table([["Setting", "", (key) => key], ...columns], whenEmpty);
  list.show(keys.filter((key) => new Set(runs.map(([, each]) => valueIn(each, key))).size > 1));
  return list.element;
}
