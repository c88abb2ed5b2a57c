// A test's SPRT, its pentanomial, and its rating list.

/** @import { Figure } from "../charts/drawing.js" */
/** @import { Column } from "../parts/table.js" */
/** @import { TestPart } from "./actions.js" */
/** @import { Test, TestRating } from "./types.js" */

import { createChart } from "../charts/chart.js";
import { div, h, setText, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { card, pentanomial } from "../parts/card.js";
import { llrGauge } from "../parts/llr-gauge.js";
import { table } from "../parts/table.js";

/** @type {Column<TestRating>[]} */
const RATINGS = [
  ["Player", "wraps", ({ name }) => name],
  ["Rating", "number", ({ rating }) => String(Math.round(rating)).replace("-", "−")],
  ["Margin", "number", ({ anchor, margin }) => (anchor ? "anchor" : `±${Math.round(margin)}`)],
  ["Score", "number", ({ score, pairs }) => (pairs ? format.share(score) : format.NONE)],
  ["Pairs", "number", ({ pairs }) => format.count(pairs)],
];

/**
 * @param {AbortSignal} signal
 * @returns {TestPart}
 */
export function sprtPart(signal) {
  const about = h("span", {});
  const gauge = llrGauge("Fails", "Passes");
  const chart = createChart("The LLR between its bounds", signal);
  const draw = whenChanged(chart.draw);
  const element = card("SPRT", { about }, gauge.element, chart.element);
  return {
    element,
    show(test) {
      const {
        sprt,
        llr,
        llr_bounds: [lower, upper],
      } = test;
      element.hidden = !sprt;
      if (sprt) {
        const scale = sprt.normalized ? "normalised" : "logistic";
        setText(
          about,
          `[${sprt.elo0}, ${sprt.elo1}] in ${scale} Elo, with α ${sprt.alpha} and β ${sprt.beta}.`,
        );
        gauge.show({ llr: llr ?? 0, lower, upper });
        draw(llrFigure(test));
      }
    },
  };
}

/**
 * @param {Test} test
 * @returns {Figure}
 */
function llrFigure({ history, pairs, llr, llr_bounds: [lower, upper] }) {
  const points = history.map((point) => ({
    x: point.pairs,
    y: point.llr ?? 0,
    tip: `${format.signed(point.llr ?? 0, 2)} after ${format.count(point.pairs, "pair")}, ${format.moment(1000 * point.time)}`,
  }));
  /** @type {(y: number) => { x: number, y: number }[]} */
  const level = (y) => [0, pairs].map((x) => ({ x, y }));
  return {
    series: [
      { name: "", colour: "accent", line: "dashed", points: level(upper) },
      { name: "", colour: "bad", line: "dashed", points: level(lower) },
      {
        name: "",
        colour: "text",
        line: "solid",
        points: [{ x: 0, y: 0 }, ...points, { x: pairs, y: llr ?? 0 }],
      },
    ],
    x: { title: "pairs", steps: [1] },
    whenEmpty: pairs ? undefined : "The LLR appears after the first pair.",
  };
}

/** @returns {TestPart} */
export function resultPart() {
  const about = h("span", {});
  const bars = div("");
  const showBars = whenChanged((/** @type {number[]} */ counts) =>
    bars.replaceChildren(pentanomial(counts)),
  );
  const element = card("Pentanomial", { about }, bars);
  return {
    element,
    show(test) {
      element.hidden = test.kind !== "match";
      setText(
        about,
        test.pairs ? `${test.players[0].name} has ${format.score(test)}.` : "No pair counts yet.",
      );
      showBars(test.pentanomial);
    },
  };
}

/** @returns {TestPart} */
export function ratingsPart() {
  const list = table(RATINGS, "");
  const about = "The margins are 95%, and leave out any error in the anchors' ratings.";
  const element = card("Ratings", { about }, list.element);
  return {
    element,
    show({ ratings }) {
      element.hidden = ratings.length === 0;
      list.show(ratings);
    },
  };
}
