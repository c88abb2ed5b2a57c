// One generation: where it came from, how it did, and its games.

/** @import { Series } from "../charts/drawing.js" */
/** @import { Context, Page } from "../page.js" */
/** @import { Batch, SprtState, Generation, GenerationDetail, MatchResult } from "../types.js" */

import { get } from "../api.js";
import { replayViewer } from "../board/replay.js";
import { createChart } from "../charts/chart.js";
import { div, h, linkButton, remark } from "../dom.js";
import * as format from "../format.js";
import { learnerName, verdictName } from "../names.js";
import { card, facts, pentanomial } from "../parts/card.js";
import { field, select } from "../parts/forms.js";
import { warning } from "../parts/messages.js";
import { settingsList } from "../parts/settings.js";

/**
 * @param {Context} context
 * @returns {Page}
 */
export function generationPage({ path: [run, number], session, signal }) {
  const body = div("stack");
  get(`runs/${run}/generations/${number}`).then(
    (
      /** @type {GenerationDetail} */ { generation, settings, llr_path, evidence: sprt, batches },
    ) => {
      const gates = [
        gate("Selection", generation.selection),
        gate("Verification", generation.verification),
      ];
      body.append(
        summary(run, generation),
        ...trainerOutput(generation),
        div("columns", div("stack", ...gates), sprtCard(llr_path, sprt, signal)),
        games(run, generation, batches, session.may_steer),
        card(
          "Settings",
          {},
          h("details", {}, h("summary", {}, "As they were at its verdict"), settingsList(settings)),
        ),
      );
    },
    (failure) => body.append(warning(format.cause(failure))),
  );
  return { elements: [body] };
}

/**
 * @param {string} run
 * @param {Generation} generation
 * @returns {HTMLElement}
 */
function summary(run, generation) {
  const { number, parent, training } = generation;
  const parentName = `Generation ${parent}`;
  const href = `api/v1/runs/${run}/generations/${number}/net`;
  const download = generation.id
    ? [h("a", { className: "button", href, download: "" }, "Download the net")]
    : [];
  const origin = facts([
    ["Elo over generation 0", format.elo(generation.rating)],
    [
      "Parent",
      parent > 0 ? h("a", { href: `#/generations/${run}/${parent}` }, parentName) : parentName,
    ],
    [
      "Decided at",
      `${format.clock(generation.seconds)}, ${format.count(generation.games, "game")}`,
    ],
  ]);
  const data = facts([
    ["Trained on", format.count(training?.train_positions ?? 0, "position")],
    ["Held out", format.count(training?.holdout_positions ?? 0, "position")],
    ["Self-play", `${format.count(generation.nodes, "node")} a move`],
  ]);
  const losses = facts([
    ["Training loss", format.loss(generation.train_loss)],
    ["Holdout loss", format.loss(generation.holdout_loss)],
    generation.accuracy === null
      ? ["Once quantised", format.loss(generation.quantised_loss)]
      : ["Moves named on the holdout", format.share(generation.accuracy)],
  ]);
  const verdict = h(
    "strong",
    { className: generation.promoted ? "good" : "" },
    verdictName(generation),
  );
  const about = h("span", {}, verdict, `: it ${generation.reason}.`);
  const { submitted } = generation;
  const trained = generation.kind === "outside" ? [data] : [data, losses];
  const source = submitted === null ? trained : [facts([["Submitted as", submitted]])];
  const title = `Generation ${number} · ${learnerName(generation.kind)}`;
  return card(title, { about, tools: download }, div("columns narrow", origin, ...source));
}

/**
 * @param {Generation} generation
 * @returns {HTMLElement[]}
 */
function trainerOutput({ training }) {
  const lines = training?.output ?? [];
  const about = "These are its last lines. The trainer's machine keeps the whole log.";
  const log = h("pre", { className: "log" }, lines.join("\n"));
  return lines.length ? [card("The trainer's output", { about }, log)] : [];
}

/**
 * @param {string} name
 * @param {MatchResult | null} result
 * @returns {HTMLElement}
 */
function gate(name, result) {
  if (!result) {
    return card(name, { about: "It did not get this far." });
  }
  return card(
    name,
    { about: `${format.score(result)} · ${format.elo(result)} Elo` },
    pentanomial(result.pentanomial),
  );
}

/**
 * @param {number[]} path
 * @param {SprtState | null} sprt
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
function sprtCard(path, sprt, signal) {
  const chart = createChart("The log-likelihood ratio after each pair", signal);
  /** @type {(name: string, colour: string, y?: number) => Series} */
  const bound = (name, colour, y = 0) => ({
    name,
    colour,
    line: "dashed",
    points: [0, path.length].map((x) => ({ x, y })),
  });
  const points = [0, ...path].map((y, x) => ({
    x,
    y,
    tip: `${format.signed(y, 2)} after ${format.count(x, "pair")}`,
  }));
  chart.draw({
    series: [
      { name: "LLR", colour: "text", line: "solid", points },
      bound("Promoted", "accent", sprt?.upper),
      bound("Rejected", "bad", sprt?.lower),
    ],
    x: { title: "pairs", steps: [1] },
    whenEmpty: sprt ? undefined : "Only verification has a test.",
  });
  return card(
    "SPRT",
    { about: "Verification ends once the log-likelihood ratio passes a bound." },
    chart.element,
  );
}

/**
 * @param {string} run
 * @param {Generation} generation
 * @param {Batch[]} batches
 * @param {boolean} isAdmin
 * @returns {HTMLElement}
 */
function games(run, { id, number, kind }, batches, isAdmin) {
  /** @type {Map<string, [Batch, number][]>} */
  const series = new Map();
  for (const batch of batches) {
    const against = batch.kind === "self-play" ? "" : ` against generation ${batch.opponent}`;
    const name = format.capitalised(batch.kind) + against;
    const list = series.get(name) ?? [];
    for (let index = 0; index < batch.games; index += 1) {
      list.push([batch, index]);
    }
    series.set(name, list);
  }
  if (series.size === 0) {
    return card("Games", { about: "None is in the archive." });
  }
  const which = select(
    "series",
    [...series].map(([name, list]) => [name, `${name} (${format.count(list.length)})`]),
  );
  const ordinal = h("input", { name: "game", type: "number", min: "1", value: "1" });
  const viewer = div("stack");
  const isChess = kind !== "mcts";
  const analyse = linkButton("Analyse this game", "");
  const download = linkButton(isChess ? "Download the series as PGN" : "Download the series", "");
  analyse.hidden = !isAdmin || !isChess;
  download.hidden = !isAdmin;
  let asked = 0;
  const open = async () => {
    const list = series.get(which.value) ?? [];
    ordinal.max = String(list.length);
    ordinal.valueAsNumber = Math.max(
      1,
      Math.min(Math.round(ordinal.valueAsNumber) || 1, list.length),
    );
    const [batch, index] = list[ordinal.valueAsNumber - 1];
    const ticket = ++asked;
    /** @type {(net: string) => number} */
    const generationOf = (net) => (net === id ? number : batch.opponent);
    const shown = await get(`batches/${batch.file}/games/${index}`).then(
      (game) => {
        const players = [game.white, game.black].map(generationOf);
        const query = new URLSearchParams({ kind: batch.kind, opponent: String(batch.opponent) });
        analyse.href = `#/analysis/batch/${batch.file}/${index}/${players.join("/")}`;
        download.href = `api/v1/runs/${run}/generations/${number}/games?${query}`;
        return [
          replayViewer(game, (net) => `Generation ${generationOf(net)}`),
          remark(`Played by ${batch.worker}. Scores are for the first named.`),
          div("row", analyse, download),
        ];
      },
      (failure) => [remark(format.cause(failure))],
    );
    if (ticket === asked) {
      viewer.replaceChildren(...shown);
    }
  };
  which.onchange = open;
  ordinal.onchange = open;
  open();
  return card("Games", { tools: [field("Series", which), field("Game", ordinal)] }, viewer);
}
