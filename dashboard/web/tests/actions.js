// The buttons that steer a test.

/** @import { Test } from "./types.js" */

import { send } from "../api.js";
import { button, div, linkButton } from "../dom.js";
import { confirm } from "../parts/dialogs.js";
import { toastFailure } from "../parts/messages.js";
import { isOpen } from "./words.js";

/** @typedef {{ element: HTMLElement, show: (test: Test) => void }} TestPart */

/**
 * @param {string} route the test's, under /api/v1
 * @param {(change: object) => Promise<void>} change
 * @returns {TestPart}
 */
export function actionsPart(route, change) {
  /** @type {(label: string, act: () => Promise<unknown>) => HTMLElement} */
  const action = (label, act) => button(label, () => act().catch(toastFailure));
  const repeat = async () => {
    const { id } = await send("PATCH", route, { action: "repeat" });
    location.hash = `#/tests/${id}`;
  };
  const remove = async () => {
    if (await confirm("Remove this test?", "Its result is forgotten for good.", "Remove")) {
      await send("DELETE", route);
      location.hash = "#/tests";
    }
  };
  /** @type {[element: HTMLElement, isOffered: (test: Test) => boolean][]} */
  const offers = [
    [
      action("Pause", () => change({ action: "pause" })),
      (test) => isOpen(test) && test.state !== "paused",
    ],
    [action("Resume", () => change({ action: "resume" })), mayResume],
    [action("Stop", () => change({ action: "stop" })), isOpen],
    [action("Repeat", repeat), () => true],
    [linkButton("Add one like it", `#/${route.replace("/", "/like/")}`), ({ datagen }) => !datagen],
    [
      linkButton("Games", `api/v1/${route}/games`),
      ({ pairs, generated }) => pairs + (generated?.games ?? 0) > 0,
    ],
    [action("Remove", remove), (test) => !isOpen(test)],
  ];
  return {
    element: div("row", ...offers.map(([element]) => element)),
    show(test) {
      for (const [element, isOffered] of offers) {
        element.hidden = !isOffered(test);
      }
    },
  };
}

/**
 * Resuming also lets in the workers that have failed or were dropped.
 * @param {Test} test
 * @returns {boolean}
 */
function mayResume({ state, reason, workers }) {
  const lacksWorkers = Boolean(reason) && workers.some(({ fault, dropped }) => fault || dropped);
  return state !== "finished" && (lacksWorkers || !["queued", "running"].includes(state));
}
