// The first page: is it learning, and what is it doing now?

/** @import { Measure } from "../charts/elo.js" */
/** @import { Context, Page } from "../page.js" */
/** @import { Tile } from "../parts/card.js" */
/** @import { Activity, Generation, Measurement, Status } from "../types.js" */

import { createChart } from "../charts/chart.js";
import { eloFigure, MEASURES } from "../charts/elo.js";
import { ACCURACY, LOSSES, lossFigure } from "../charts/loss.js";
import { div, h, setText, whenChanged, withCode } from "../dom.js";
import * as format from "../format.js";
import { learnerName } from "../names.js";
import { composed } from "../page.js";
import { card, tiles } from "../parts/card.js";
import { segments } from "../parts/forms.js";
import { liveGame } from "../parts/live-game.js";
import { nowPart } from "../parts/now.js";

/** @type {[title: string, about: string, lines: typeof LOSSES][]} only a net with a policy has the second */
const CURVES = [
  ["Loss", "Each generation has new data, so compare the lines within one.", LOSSES],
  [
    "Move accuracy",
    "The share of held-out positions in which the policy names the move.",
    ACCURACY,
  ],
];

/**
 * @param {Context} context
 * @returns {Page}
 */
export function trainingPage(context) {
  const head = headPart();
  const now = nowPart();
  const elo = eloPart(context);
  const curves = CURVES.slice(0, context.status.game === "chess" ? 1 : 2);
  const epochs = curves.map((curve) => epochsPart(context, curve));
  const charts = div("stack", ...[elo, ...epochs].flatMap(({ elements }) => elements));
  const side = div("stack", ...now.elements, liveGame(context));
  return composed([...head.elements, div("with-side", charts, side)], head, now, elo, ...epochs);
}

/** @returns {Page} the key figures, and what needs the reader's attention */
function headPart() {
  const figures = tiles();
  const notices = div("stack");
  const showNotices = whenChanged((/** @type {string[]} */ texts) => {
    notices.replaceChildren(
      ...texts.map((text) => h("p", { className: "notice" }, ...withCode(text))),
    );
    notices.hidden = texts.length === 0;
  });
  return {
    elements: [figures.element, notices],
    update(status) {
      figures.show(keyFigures(status));
      const texts = [status.doubt, status.advice, status.growth_advice, ...status.damage];
      showNotices(texts.flatMap((text) => text ?? []));
    },
  };
}

/**
 * @param {Status} status
 * @returns {Tile[]}
 */
function keyFigures({ champion, generations, workers, games, nodes }) {
  const current = generations[champion.generation - 1];
  const rated = current?.rating ? current : generations[(current?.parent ?? 0) - 1];
  const connected = workers.filter((worker) => worker.connected);
  const threads = connected.reduce((sum, worker) => sum + worker.threads, 0);
  const promotions = generations.filter(({ promoted }) => promoted).length;
  const eloNote = rated?.rating
    ? `generation ${rated.number} over the start`
    : "no rating games yet";
  const tried = `${format.count(promotions)} of ${format.count(generations.length)} promoted`;
  return [
    ["Elo", format.elo(rated?.rating), eloNote],
    ["Champion", `Generation ${champion.generation}`, `${learnerName(champion.kind)} · ${tried}`],
    ["Games", format.count(games), `${format.count(nodes, "node")} a move`],
    ["Workers", format.count(connected.length), format.count(threads, "thread")],
  ];
}

/**
 * @param {Context} context
 * @returns {Page}
 */
function eloPart({ status, signal }) {
  const chart = createChart("Each champion's Elo over generation 0", signal);
  const about = h("span", {});
  const draw = whenChanged(
    (
      /** @type {Generation[]} */ all,
      /** @type {Measurement[]} */ measured,
      /** @type {Measure} */ by,
    ) => chart.draw(eloFigure(all, measured, by)),
  );
  /** @type {Measure} */
  let measure = "number";
  let latest = status;
  /** @type {(now: Status) => void} */
  const update = (now) => {
    latest = now;
    const pace = `${format.count(now.rating_nodes, "node")} a move`;
    setText(about, `Over generation 0, at ${pace}, from games that decided no promotion.`);
    draw(now.generations, now.measurements, measure);
  };
  const axis = segments("Elo by", MEASURES, (chosen) => {
    measure = chosen;
    update(latest);
  });
  chart.element.classList.add("tall");
  return { elements: [card("Elo", { about, tools: [axis] }, chart.element)], update };
}

/**
 * @param {Context} context
 * @param {(typeof CURVES)[number]} curve
 * @returns {Page}
 */
function epochsPart({ signal }, [title, meaning, lines]) {
  const chart = createChart(`${title} after each epoch`, signal);
  const draw = whenChanged(
    (
      /** @type {Generation[]} */ all,
      /** @type {Pick<Activity, "generation" | "learner" | "epochs">} */ next,
    ) => chart.draw(lossFigure(all, next, lines)),
  );
  const about = `After each epoch. ${meaning}`;
  return {
    elements: [card(title, { about }, chart.element)],
    update: ({ generations, activity: { generation, learner, epochs } }) =>
      draw(generations, { generation, learner, epochs }),
  };
}
