// The admin's commands, a small card for each.

/** @import { Page } from "../page.js" */
/** @import { Choice } from "./forms.js" */
/** @import { RunSummary, Status } from "../types.js" */

import { get, send } from "../api.js";
import { div, h, setText, whenChanged } from "../dom.js";
import { championNames } from "../names.js";
import { composed } from "../page.js";
import { card } from "./card.js";
import { confirm } from "./dialogs.js";
import { field, form, offer, select } from "./forms.js";

/** @type {Choice[]} only the first serves any game */
const STARTS = [
  ["zero", "Absolute zero"],
  ["classical", "Classical values"],
];

/**
 * @param {Status} status
 * @param {Promise<RunSummary[]>} others the runs that are not current
 * @returns {Page}
 */
export function commandsPart(status, others) {
  const parts = [
    pausePart(status),
    ...(status.game === "chess" ? [learnerPart(status)] : []),
    rollbackPart(status),
    workerPart(status),
    resetPart(status),
    switchPart(others),
  ];
  return composed([div("columns narrow", ...parts.flatMap((part) => part.elements))], ...parts);
}

/**
 * @param {Status} status
 * @returns {Page}
 */
function pausePart({ run, paused }) {
  const label = h("span", {});
  let isPaused = paused;
  const toggle = form([], label, async () => {
    const verb = isPaused ? "resume" : "pause";
    const done = isPaused ? "The run goes on." : "The run is paused.";
    await send("POST", `runs/${run}/${verb}`);
    return done;
  });
  return {
    elements: [
      card(
        "Pause",
        { about: "Workers finish the jobs in hand and wait. Nothing is lost." },
        toggle,
      ),
    ],
    update(now) {
      isPaused = now.paused;
      setText(label, isPaused ? "Resume" : "Pause");
    },
  };
}

/**
 * @param {Status} status
 * @returns {Page}
 */
function learnerPart({ run }) {
  const learner = select("learner", [
    ["auto", "Texel, then NNUE"],
    ["texel", "Texel only"],
    ["nnue", "NNUE only"],
  ]);
  get(`runs/${run}/settings`).then((settings) => {
    learner.value = settings.learner;
  }, console.debug);
  const change = form([field("Train", learner)], "Switch", async () => {
    await send("PATCH", `runs/${run}/settings`, { learner: learner.value });
    return "The learner is switched.";
  });
  return {
    elements: [
      card(
        "Learner",
        { about: "The champion and the history stay. A new kind of net must beat it." },
        change,
      ),
    ],
  };
}

/**
 * @param {Status} status
 * @returns {Page}
 */
function rollbackPart({ run }) {
  const target = select("champion", []);
  const rollBack = form([field("To", target)], "Roll back", async () => {
    const generation = Number(target.value);
    const consequence =
      "It becomes the champion, and training starts again from it. Later generations are kept.";
    if (await confirm(`Roll back to generation ${generation}?`, consequence, "Roll back")) {
      await send("POST", `runs/${run}/rollback`, { generation });
      return `Generation ${generation} is the champion.`;
    }
  });
  const offerEarlier = whenChanged((/** @type {Choice[]} */ choices) =>
    offerOrDisable(rollBack, target, choices),
  );
  return {
    elements: [card("Roll back", { about: "Go on from an earlier champion." }, rollBack)],
    update: (now) =>
      offerEarlier(
        championNames(now)
          .filter(([number]) => number !== now.champion.generation)
          .toReversed(),
      ),
  };
}

/**
 * @param {Status} status
 * @returns {Page}
 */
function workerPart({ run }) {
  const worker = select("worker", []);
  const action = select("action", [
    ["drop", "Drop its games"],
    ["quarantine", "Quarantine"],
    ["pardon", "Pardon"],
  ]);
  const apply = form([field("Worker", worker), field("Action", action)], "Apply", async () => {
    const name = worker.value;
    const verb = action.selectedOptions[0].text;
    const consequence =
      "Its games so far leave the replay buffer for good, and its pairs in open matches are played again.";
    if (
      action.value === "pardon" ||
      (await confirm(`${name}: ${verb.toLowerCase()}?`, consequence, verb))
    ) {
      await send("POST", `runs/${run}/workers`, { name, action: action.value });
      return "It is done.";
    }
  });
  const offerWorkers = whenChanged((/** @type {Choice[]} */ choices) =>
    offerOrDisable(apply, worker, choices),
  );
  return {
    elements: [
      card("A worker", { about: "For a machine that you no longer trust, or trust again." }, apply),
    ],
    update: ({ workers }) => offerWorkers(workers.map(({ name }) => [name, name])),
  };
}

/**
 * @param {Status} status
 * @returns {Page}
 */
function resetPart({ run, name, game }) {
  const start = select("start", game === "chess" ? STARTS : STARTS.slice(0, 1));
  const reset = form([field("Start from", start)], "Reset", async () => {
    const question = `Start a new run from ${start.selectedOptions[0].text.toLowerCase()}?`;
    if (await confirm(question, `${name} is kept, and you can go back to it.`, "Reset")) {
      await send("POST", `runs/${run}/reset`, { start: start.value });
      return "The new run has started.";
    }
  });
  return {
    elements: [
      card("Reset", { about: "A new run with the same settings. This one is kept." }, reset),
    ],
  };
}

/**
 * @param {Promise<RunSummary[]>} others
 * @returns {Page}
 */
function switchPart(others) {
  const target = select("run", []);
  const goOn = form([field("Run", target)], "Go on with it", async () => {
    const name = target.selectedOptions[0].text;
    await send("POST", `runs/${target.value}/switch`);
    return `${name} goes on.`;
  });
  others.then((runs) =>
    offerOrDisable(
      goOn,
      target,
      runs.map(({ run, name }) => [run, name]),
    ),
  );
  return {
    elements: [
      card("Earlier run", { about: "Take up a run that was reset. This one is kept." }, goOn),
    ],
  };
}

/**
 * @param {HTMLFormElement} around
 * @param {HTMLSelectElement} list
 * @param {Choice[]} choices
 * @returns {void}
 */
function offerOrDisable(around, list, choices) {
  offer(list, choices.length > 0 ? choices : [["", "None yet"]]);
  for (const control of around.elements) {
    control.toggleAttribute("disabled", choices.length === 0);
  }
}
