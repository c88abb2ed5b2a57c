// Each worker's part in a test, and dropping one.

/** @import { Cell, Column } from "../parts/table.js" */
/** @import { Session } from "../types.js" */
/** @import { TestPart } from "./actions.js" */
/** @import { TestWorker } from "./types.js" */

import { whenChanged } from "../dom.js";
import * as format from "../format.js";
import { card } from "../parts/card.js";
import { confirm } from "../parts/dialogs.js";
import { field, form, offer, select } from "../parts/forms.js";
import { table } from "../parts/table.js";
import { elo } from "./words.js";

const CONSEQUENCE = "They leave the result, and other workers play as many again.";

/** @type {Column<TestWorker>[]} */
const COLUMNS = [
  ["Worker", "", ({ name }) => name],
  [
    "Pairs",
    "number",
    ({ pentanomial, generated }) =>
      generated
        ? format.count(generated.games, "game")
        : format.count(pentanomial.reduce((sum, each) => sum + each)),
  ],
  [
    "Pentanomial",
    "number",
    ({ pentanomial, generated }) => (generated ? format.NONE : pentanomial.join(", ")),
  ],
  ["Elo", "number", elo],
  ["Out of time", "number", ({ time_losses }) => format.count(time_losses)],
  ["Crashes", "number", ({ crashes }) => format.count(crashes)],
  ["Clock", "number", ({ clock_percent }) => (clock_percent ? `${clock_percent}%` : format.NONE)],
  ["Remark", "wraps", remark],
];

/**
 * @param {Session} session
 * @param {(change: object) => Promise<void>} change
 * @returns {TestPart}
 */
export function workersPart({ may_steer }, change) {
  const list = table(COLUMNS, "No worker has taken it up yet.");
  const worker = select("worker", []);
  const drop = form([field("Worker", worker)], "Drop its pairs", async () => {
    const name = worker.value;
    if (await confirm(`Drop the pairs of ${name}?`, CONSEQUENCE, "Drop")) {
      await change({ drop_worker: name });
    }
  });
  const offerWorkers = whenChanged((/** @type {string[]} */ names) =>
    offer(
      worker,
      names.map((name) => [name, name]),
    ),
  );
  const about = "A worker is flagged if it loses on time, or if its results are an outlier.";
  return {
    element: card("Workers", { about }, list.element, drop),
    show({ workers, players }) {
      const hasClocks = players.some(({ time_control }) => time_control);
      const ordered = workers.toSorted((one, other) => Number(!one.flag) - Number(!other.flag));
      list.show(ordered.map((each) => (hasClocks ? each : { ...each, clock_percent: 0 })));
      const droppable = ordered.filter(
        ({ dropped, elo, generated }) => !dropped && (elo !== null || generated?.games),
      );
      offerWorkers(droppable.map(({ name }) => name));
      drop.hidden = !may_steer || droppable.length === 0;
    },
  };
}

/**
 * @param {TestWorker} worker
 * @returns {Cell}
 */
function remark({ dropped, flag, fault }) {
  if (dropped) {
    return { text: "Dropped", className: "faint" };
  }
  const text = flag ? format.capitalised(flag) : (fault ?? "").split("; its output")[0];
  return { text, className: "bad" };
}
