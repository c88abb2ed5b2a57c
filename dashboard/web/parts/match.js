// The form that starts a match between two nets.

/** @import { Page } from "../page.js" */
/** @import { Choice } from "./forms.js" */
/** @import { Generation, RunSummary, Status } from "../types.js" */

import { send } from "../api.js";
import { whenChanged } from "../dom.js";
import { card } from "./card.js";
import { countInput, field, form, offer, select } from "./forms.js";

/** @type {Choice[]} */
const CHESS_NETS = [
  ["builtin", "The built-in NNUE"],
  ["builtin-large", "The large built-in NNUE"],
  ["classical", "Classical values"],
];

/**
 * @param {Status} status
 * @param {Promise<RunSummary[]>} others the runs that are not current
 * @returns {Page}
 */
export function matchPart({ run, champion, game }, others) {
  const first = select("first", []);
  const second = select("second", []);
  const pairs = countInput("pairs", 1, 100);
  const nodes = countInput("nodes", 1, 1000);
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
    const rivals = (await others).filter((other) => other.game === game);
    const choices = /** @type {Choice[]} */ ([
      ...own.map(({ number }) => [`gen:${number}`, `Generation ${number}`]),
      ...(game === "chess" ? CHESS_NETS : []),
      ...rivals.map((other) => [
        `${other.run}/gen:${other.champion.generation}`,
        `Champion of ${other.name}`,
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
