// The run's workers, and the line that adds one.

/** @import { Worker } from "./status.js" */

import { byId, element, whenChanged } from "./dom.js";
import * as format from "./format.js";

export const drawFleet = whenChanged((/** @type {Worker[]} */ workers) => {
  const titles = ["Worker", "State", "Threads", "Games", "Audits passed"];
  const head = element("tr", "", ...titles.map((title) => element("th", "", title)));
  const rows = workers.map((worker) =>
    element("tr", "", ...cells(worker).map((cell) => element("td", "", cell))),
  );
  byId("workers").replaceChildren(element("thead", "", head), element("tbody", "", ...rows));
});

/**
 * @param {Worker} worker
 * @returns {string[]}
 */
function cells({ name, connected, threads, games, audits, quarantine }) {
  const presence = connected ? "Connected" : "Away";
  const state = quarantine === null ? presence : `Quarantined: ${quarantine}`;
  const passed = format.count(audits.passed);
  const record = audits.disputed > 0 ? `${passed}, ${audits.disputed} in dispute` : passed;
  return [name, state, connected ? String(threads) : "", format.count(games), record];
}

/**
 * The line holds a secret, so it is fetched only once the reader asks for it.
 * @returns {void}
 */
export function offerJoinLine() {
  byId("join").addEventListener("toggle", async () => {
    /** @type {{ join?: string, local_only?: boolean, error?: string }} */
    const answer = await fetch("api/v1/join").then(
      (response) => response.json(),
      () => ({ error: "Pawl is not running" }),
    );
    byId("join-line").textContent = answer.error ?? `pawl-worker --join "${answer.join}"`;
    byId("join-local").hidden = !answer.local_only;
  });
}
