// The header's answer to "is it running?", with a button that fixes it if not.

/** @import { Session, Status } from "../types.js" */

import { send } from "../api.js";
import { button, byId, linkButton, setText, withCode } from "../dom.js";
import { capitalised } from "../format.js";
import { explain } from "../parts/dialogs.js";
import { toastFailure } from "../parts/messages.js";
import { stallRemedy } from "../parts/remedies.js";

/** @typedef {[label: string, tone: "live" | "waiting" | "broken", remedy?: HTMLElement]} State */

/** @type {Record<string, string>} */
const STALLS = {
  no_worker: "Stalled: no worker",
  no_trainer: "Stalled: no trainer",
  dispute: "Stalled: workers disagree",
  engine: "Stalled: engine fault",
  plateau: "Running, no promotions",
};

let shownKey = "";

/**
 * @param {Status} status
 * @param {Session} session
 * @returns {void}
 */
export function showState(status, session) {
  const [label, tone, remedy] = stateOf(status);
  const key = JSON.stringify([label, status.run, status.advice, status.damage]);
  show([label, tone, session.may_steer ? remedy : undefined], key, "");
}

/**
 * @param {string} trouble
 * @param {() => void} reconnect
 * @returns {void}
 */
export function showDisconnected(trouble, reconnect) {
  const advice = "What you see may be out of date. If it has stopped, `pawl run` resumes it.";
  show(["Disconnected", "broken", button("Reconnect", reconnect)], trouble, `${trouble} ${advice}`);
}

/**
 * @param {State} state
 * @param {string} key the header is left alone while this stays the same
 * @param {string} notice
 * @returns {void}
 */
function show([label, tone, remedy], key, notice) {
  if (key !== shownKey) {
    shownKey = key;
    setText(byId("connection"), label);
    byId("connection").className = tone;
    byId("remedy").replaceChildren(remedy ?? "");
    byId("cut-off").replaceChildren(...withCode(notice));
    byId("cut-off").hidden = !notice;
  }
}

/**
 * @param {Status} status
 * @returns {State}
 */
function stateOf(status) {
  const { run, damage, paused, stall, activity } = status;
  if (damage.length > 0) {
    return [
      "Damaged files",
      "broken",
      button("Repair", () => explain("Damaged files", ...damage.map(capitalised))),
    ];
  }
  if (paused) {
    const resume = () => send("POST", `runs/${run}/resume`).catch(toastFailure);
    return ["Paused", "waiting", button("Resume", resume)];
  }
  if (activity.stage === "paused") {
    const lacksBook = activity.description.includes("book");
    return [
      lacksBook ? "Stalled: no book" : "Stalled: disk full",
      "broken",
      linkButton("Open the settings", lacksBook ? "#/settings/book" : "#/settings/disk"),
    ];
  }
  if (stall) {
    return [
      STALLS[stall] ?? "Stalled",
      stall === "plateau" ? "waiting" : "broken",
      stallRemedy(status),
    ];
  }
  return [activity.description === "finished" ? "Finished" : "Running", "live"];
}
