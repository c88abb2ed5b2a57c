// Steering the run.

/** @import { Context, Page } from "../page.js" */
/** @import { Choice } from "../parts/forms.js" */
/** @import { Column } from "../parts/table.js" */
/** @import { Generation, RunEvent, RunSummary, Status } from "../types.js" */

import { get, send } from "../api.js";
import { div, h, setText, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { composed } from "../page.js";
import { card } from "../parts/card.js";
import { contestCard } from "../parts/contest.js";
import { confirm, field, form, offer, select } from "../parts/forms.js";
import { loginForm, logoutForm } from "../parts/login.js";
import { settingsEditor } from "../parts/settings.js";
import { table } from "../parts/table.js";

/** @type {Choice[]} only the first serves any game */
const STARTS = [
  ["zero", "Absolute zero"],
  ["classical", "Classical values"],
];
/** @type {Choice[]} */
const CHESS_NETS = [
  ["builtin", "The built-in NNUE"],
  ["classical", "Classical values"],
];

/**
 * @param {Context} context
 * @returns {Page}
 */
export function controlsPage(context) {
  const [{ status, session }, log] = [context, logPart()];
  if (!session.may_steer) {
    return composed(
      [
        loginForm("Only the admin can steer the run."),
        contestCard(context, "match"),
        ...log.elements,
      ],
      log,
    );
  }
  /** @type {Promise<RunSummary[]>} */
  const others = get("runs").then(
    ({ runs }) => runs.filter((/** @type {RunSummary} */ run) => !run.current).toReversed(),
    () => [],
  );
  const small = [
    pausePart(status),
    ...(status.game === "chess" ? [learnerPart(status)] : []),
    rollbackPart(status),
    workerPart(status),
    resetPart(status),
    switchPart(others),
  ];
  const match = matchPart(status, others);
  const elements = [
    div("columns narrow", ...small.flatMap((part) => part.elements)),
    ...match.elements,
    contestCard(context, "match"),
    settingsEditor(status.run),
    ...log.elements,
    ...(session.has_login ? [logoutForm()] : []),
  ];
  return composed(elements, ...small, match, log);
}

/**
 * @param {Status} status
 * @returns {Page}
 */
function pausePart({ run, paused }) {
  const label = h("span", {});
  let isPaused = paused;
  const toggle = form([], label, async () => {
    const [verb, done] = isPaused
      ? ["resume", "The run goes on."]
      : ["pause", "The run is paused."];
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
        format
          .champions(now)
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
    const [name, verb] = [worker.value, action.selectedOptions[0].text];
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
function resetPart({ run, game }) {
  const start = select("start", game === "chess" ? STARTS : STARTS.slice(0, 1));
  const reset = form([field("Start from", start)], "Reset", async () => {
    const question = `Start a new run from ${start.selectedOptions[0].text.toLowerCase()}?`;
    if (await confirm(question, `Run ${run} is kept, and you can go back to it.`, "Reset")) {
      return `Run ${(await send("POST", `runs/${run}/reset`, { start: start.value })).run} has started.`;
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
    const run = target.value;
    await send("POST", `runs/${run}/switch`);
    return `Run ${run} goes on.`;
  });
  others.then((runs) =>
    offerOrDisable(
      goOn,
      target,
      runs.map(({ run }) => [run, run]),
    ),
  );
  return {
    elements: [
      card("Earlier run", { about: "Take up a run that was reset. This one is kept." }, goOn),
    ],
  };
}

/**
 * @param {Status} status
 * @param {Promise<RunSummary[]>} others
 * @returns {Page}
 */
function matchPart({ run, champion, game }, others) {
  const [first, second] = [select("first", []), select("second", [])];
  const pairs = h("input", {
    name: "pairs",
    type: "number",
    min: "1",
    value: "100",
    required: true,
  });
  const nodes = h("input", {
    name: "nodes",
    type: "number",
    min: "1",
    value: "1000",
    required: true,
  });
  const fields = [
    field("First", first),
    field("Second", second),
    field("Pairs", pairs),
    field("Nodes a move", nodes),
  ];
  const start = form(fields, "Start the match", () =>
    send("POST", `runs/${run}/match`, {
      first: first.value,
      second: second.value,
      pairs: pairs.valueAsNumber,
      nodes: nodes.valueAsNumber,
    }),
  );
  const offerNets = whenChanged(async (/** @type {Generation[]} */ generations) => {
    const own = [...generations.filter(({ id }) => id).toReversed(), { number: 0 }];
    const choices = /** @type {Choice[]} */ ([
      ...own.map(({ number }) => [`gen:${number}`, `Generation ${number}`]),
      ...(game === "chess" ? CHESS_NETS : []),
      ...(await others).map((other) => [
        `${other.run}/gen:${other.champion.generation}`,
        `Champion of ${other.run}`,
      ]),
    ]);
    offer(first, choices, `gen:${champion.generation}`);
    offer(second, choices, game === "chess" ? "builtin" : "gen:0");
  });
  return {
    elements: [
      card(
        "Play a match",
        { about: "Between any two nets, on the dashboard's machine. It decides nothing." },
        start,
      ),
    ],
    update: ({ generations }) => offerNets(generations),
  };
}

/** @returns {Page} */
function logPart() {
  /** @type {Column<RunEvent>[]} */
  const columns = [
    ["Time", "", ({ seconds }) => format.clock(seconds)],
    ["Event", "wraps", ({ text }) => text],
  ];
  const list = table(columns, "Orders and the findings of audits appear here.");
  return {
    elements: [card("Log", {}, list.element)],
    update: ({ events }) => list.show(events.toReversed()),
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
