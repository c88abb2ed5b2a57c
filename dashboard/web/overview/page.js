// The first page: is it running, how strong is it, is it improving, and what should I do?

/** @import { Measure } from "../charts/elo.js" */
/** @import { Context, Page } from "../page.js" */
/** @import { Activity, Generation, Measurement, Status } from "../types.js" */

import { createChart } from "../charts/chart.js";
import { eloFigure, MEASURES } from "../charts/elo.js";
import { ACCURACY, LOSSES, lossFigure } from "../charts/loss.js";
import { div, h, setText, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { composed } from "../page.js";
import { card } from "../parts/card.js";
import { segments } from "../parts/forms.js";
import { advicePart } from "./advice.js";
import { cpuTimePart } from "./cpu-time.js";
import { headlinePart } from "./headline.js";
import { liveGame } from "./live-game.js";
import { nowPart } from "./now.js";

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
export function overviewPage(context) {
  const head = [headlinePart(context), advicePart(context)];
  const curves = CURVES.slice(0, context.status.game === "chess" ? 1 : 2);
  const charts = [eloPart(context), ...curves.map((curve) => epochsPart(context, curve))];
  const side = [nowPart(), cpuTimePart()];
  /** @type {(parts: Page[]) => HTMLElement[]} */
  const elementsOf = (parts) => parts.flatMap(({ elements }) => elements);
  const columns = div(
    "with-side",
    div("stack", ...elementsOf(charts)),
    div("stack", ...elementsOf(side), liveGame(context)),
  );
  return composed([...elementsOf(head), columns], ...head, ...charts, ...side);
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
    setText(about, `At ${pace}, from games that decided no promotion.`);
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
