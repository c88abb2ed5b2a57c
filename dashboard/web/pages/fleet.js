// The workers, what they bring, and how to add one.

/** @import { Context, Page } from "../page.js" */
/** @import { Cell, Column } from "../parts/table.js" */
/** @import { Worker } from "../types.js" */

import { get } from "../api.js";
import { createChart } from "../charts/chart.js";
import { div, h, remark, whenChanged, withCode } from "../dom.js";
import * as format from "../format.js";
import { repeat } from "../page.js";
import { card } from "../parts/card.js";
import { dataHealth } from "../parts/data-health.js";
import { form } from "../parts/forms.js";
import { rolloutPart } from "../parts/rollout.js";
import { table } from "../parts/table.js";

const POLL_MILLIS = 5000;
const MAX_NOTICES = 10;
const LOCAL_ONLY =
  "This line works on this machine only. For others, start Pawl with " +
  "`--listen 0.0.0.0:7295 --advertise HOST`, or Compose with `PAWL_ADVERTISE=HOST`.";

/** @type {Column<Worker>[]} */
const COLUMNS = [
  ["Worker", "", ({ name }) => name],
  ["Last contact", "", contact],
  ["Pawl", "", ({ version }) => version || format.NONE],
  ["CPU path", "", ({ simd }) => simd.toUpperCase() || format.NONE],
  ["Threads", "number", ({ threads }) => (threads ? format.count(threads) : format.NONE)],
  [
    "Positions/s",
    "number",
    (each) => (each.connected ? format.count(each.positions_per_second) : format.NONE),
  ],
  ["Games", "number", ({ games }) => format.count(games)],
  ["Audits", "", auditRecord],
];

/**
 * @param {Context} context
 * @returns {Page}
 */
export function fleetPage(context) {
  const list = table(COLUMNS, "No worker has joined yet.");
  const rollout = rolloutPart();
  const notices = div("stack");
  const showNotices = whenChanged((/** @type {string[]} */ all) =>
    notices.replaceChildren(...all.map((text) => remark(text))),
  );
  /** @type {(worker: Worker) => number} */
  const rank = ({ quarantine, connected }) => (quarantine ? 0 : connected ? 1 : 2);
  const about =
    "Workers replay a share of each other's jobs. It takes two to audit, and three to convict.";
  return {
    elements: [
      div("with-side", throughput(context), invitation(context)),
      ...rollout.elements,
      card("Workers", { about }, list.element, notices),
      dataHealth(context),
    ],
    update(status) {
      const { workers } = status;
      rollout.update?.(status);
      list.show(workers.toSorted((one, other) => rank(one) - rank(other)));
      const reasons = workers.flatMap(({ name, notices }) =>
        notices.map((why) => `Some jobs pass ${name} by, because ${why}.`),
      );
      showNotices(reasons.slice(0, MAX_NOTICES));
    },
  };
}

/**
 * @param {Worker} worker
 * @returns {Cell}
 */
function contact({ connected, last_contact }) {
  const silence = Date.now() / 1000 - last_contact;
  if (connected && silence < 10) {
    return { text: "Now", className: "good" };
  }
  return last_contact ? `${format.duration(silence)} ago` : format.NONE;
}

/**
 * @param {Worker} worker
 * @returns {Cell}
 */
function auditRecord({ quarantine, audits: { passed, pending, disputed } }) {
  if (quarantine) {
    return { text: `Quarantined: ${quarantine}`, className: "bad" };
  }
  const open = [pending && `${pending} waiting`, disputed && `${disputed} in dispute`].filter(
    Boolean,
  );
  return {
    text: [`${format.count(passed)} passed`, ...open].join(", "),
    className: disputed ? "bad" : "",
  };
}

/**
 * @param {Context} context
 * @returns {HTMLElement}
 */
function throughput({ signal }) {
  const chart = createChart("Positions a second over time", signal);
  repeat(POLL_MILLIS, signal, async () => {
    /** @type {{ time: number, positions_per_second: number }[]} */
    const samples = await get("throughput");
    const now = Date.now() / 1000;
    const [size, unit] = format.timeUnit(now - (samples[0]?.time ?? now));
    const points = samples.map(({ time, positions_per_second: y }) => ({
      x: (time - now) / size,
      y,
      tip: `${format.count(y)} a second`,
    }));
    chart.draw({
      series: [{ name: "", colour: "accent", line: "solid", points }],
      x: { title: `${unit}s ago`, includes: [0], format: (ago) => String(Math.abs(ago)) },
      y: { includes: [0] },
      whenEmpty: samples.length > 1 ? undefined : "The first figures come within seconds.",
    });
  });
  return card(
    "Positions a second",
    { about: "Into the replay buffer, since the dashboard started." },
    chart.element,
  );
}

/**
 * The line holds a secret, so it stays off the screen until the reader asks for it.
 * @param {Context} context
 * @returns {HTMLElement}
 */
function invitation({ session }) {
  if (!session.may_steer) {
    return card("Add a machine", { about: "The admin sees here the line that adds one." });
  }
  const shown = div("stack");
  const reveal = form([], "Show and copy the line", async () => {
    const { join, local_only } = await get("join");
    const line = `pawl-worker --join "${join}"`;
    shown.replaceChildren(
      h("pre", {}, line),
      ...(local_only ? [remark(...withCode(LOCAL_ONLY))] : []),
    );
    // Browsers keep the clipboard from a page that is neither local nor encrypted.
    return navigator.clipboard?.writeText(line).then(
      () => "The line is copied.",
      () => undefined,
    );
  });
  const how = withCode(
    "Copy `pawl-worker` to it, and paste one line. Whoever has the line can join.",
  );
  return card("Add a machine", {}, h("p", {}, ...how), reveal, shown);
}
