// The Elo curve of a run, and all that is marked on it.

/** @import { Estimate, Generation, Measurement } from "../types.js" */
/** @import { Axis, Figure } from "./chart.js" */

import * as format from "../format.js";
import { band, colour } from "./chart.js";

/** @typedef {"number" | "seconds" | "games"} Measure */
/** @typedef {Record<Measure, number>} Moment */
/** @typedef {{ axis: Axis, at: (moment: Moment) => number }} Scale */

/** @type {[Measure, string][]} */
export const MEASURES = [
  ["number", "Generation"],
  ["seconds", "Time"],
  ["games", "Games"],
];
const START = { number: 0, seconds: 0, games: 0, rating: { elo: 0, margin: 0 } };

/**
 * @param {Measure} measure
 * @param {Moment[]} moments all that are to fit
 * @returns {Scale}
 */
export function scaleOf(measure, moments) {
  const last = moments.reduce((most, moment) => Math.max(most, moment[measure]), 0);
  const [size, unit] = measure === "seconds" ? format.timeUnit(last) : [1, ""];
  /** @type {Record<Measure, Axis>} */
  const axes = {
    number: { title: "generation", whole: [0, Math.max(4, last)] },
    seconds: { title: `${unit}s of running` },
    games: { title: "games" },
  };
  return { axis: axes[measure], at: (moment) => moment[measure] / size };
}

/**
 * @param {Generation[]} generations
 * @param {Scale} scale
 * @param {string} shade
 * @param {string} name
 * @returns {object[]} the rated champions, with their band
 */
export function ratingCurve(generations, { at }, shade, name) {
  const rated = [START, ...generations].flatMap((each) =>
    each.rating ? [{ ...each, ...each.rating }] : [],
  );
  const [lower, upper, line] = band(rated.map(at), rated, shade, name);
  const text = rated.map((each) => `Generation ${each.number}: ${format.elo(each)}`);
  return [lower, upper, { ...line, text }];
}

/**
 * @param {Generation[]} generations
 * @param {Measurement[]} measurements
 * @param {Measure} measure
 * @returns {Figure}
 */
export function eloFigure(generations, measurements, measure) {
  const scale = scaleOf(measure, generations);
  /** @type {(Moment & { rating: Estimate | null })[]} */
  const byNumber = [START, ...generations];
  const firstNnue = generations.find(({ kind, promoted }) => promoted && kind === "nnue");
  const traces = [
    ...ratingCurve(generations, scale, colour("accent"), "Rating, 95% band"),
    gains(generations, scale),
    rejections(generations, byNumber, scale),
    anchors(measurements, byNumber, scale),
  ];
  return {
    traces,
    x: scale.axis,
    more: { showlegend: true, shapes: firstNnue ? [divider(scale.at(firstNnue), "NNUE")] : [] },
    whenEmpty:
      generations.length > 0
        ? undefined
        : "The curve begins with the first candidate, usually within a minute.",
  };
}

/**
 * @param {Generation[]} generations
 * @param {Scale} scale
 * @returns {object} each champion's verification gain, added to its parent's sum
 */
function gains(generations, { at }) {
  const promoted = generations.filter((generation) => generation.promoted);
  const sums = new Map([[0, 0]]);
  for (const { number, parent, verification } of promoted) {
    sums.set(number, (sums.get(parent) ?? 0) + (verification?.elo ?? 0));
  }
  return {
    name: "Verification gains (optimistic)",
    x: [START, ...promoted].map(at),
    y: [...sums.values()],
    mode: "lines",
    line: { width: 1.5, dash: "dot", color: colour("quiet") },
    hovertemplate: "Gains add up to %{y:+.0f}<extra></extra>",
  };
}

/**
 * @param {Generation[]} generations
 * @param {{ rating: Estimate | null }[]} byNumber
 * @param {Scale} scale
 * @returns {object} each at the rating of the champion that it failed to beat
 */
function rejections(generations, byNumber, { at }) {
  const rejected = generations.filter(({ promoted }) => !promoted);
  return {
    name: "Rejected",
    x: rejected.map(at),
    y: rejected.map(({ parent }) => byNumber[parent].rating?.elo),
    text: rejected.map((each) => `Generation ${each.number}: ${format.verdict(each)}`),
    mode: "markers",
    marker: {
      symbol: "x-thin",
      size: rejected.length > 60 ? 3 : 7,
      line: { width: 1.5, color: colour("bad") },
    },
    hovertemplate: "%{text}<extra></extra>",
  };
}

/**
 * @param {Measurement[]} measurements
 * @param {(Moment & { rating: Estimate | null })[]} byNumber
 * @param {Scale} scale
 * @returns {object} each generation's last rating against Stockfish, as a label on its point
 */
function anchors(measurements, byNumber, { at }) {
  const trusted = measurements.filter(({ caveat, generation }) => !caveat && byNumber[generation]);
  const last = [...new Map(trusted.map((each) => [each.generation, each])).values()];
  return {
    name: "Against Stockfish",
    x: last.map(({ generation }) => at(byNumber[generation])),
    y: last.map(({ generation }) => byNumber[generation].rating?.elo),
    text: last.map(({ rating, margin }) => format.rating(rating, margin)),
    mode: "markers+text",
    textposition: last.map(({ generation }) =>
      2 * generation > byNumber.length ? "bottom left" : "bottom right",
    ),
    textfont: { color: colour("texel") },
    marker: { symbol: "diamond", size: 11, color: colour("texel") },
    hovertemplate: "UCI_Elo %{text}<extra></extra>",
  };
}

/**
 * @param {number} x
 * @param {string} text
 * @returns {object} a labelled upright line
 */
export function divider(x, text) {
  const label = {
    text: text && `${text} `,
    textangle: 0,
    textposition: "start",
    xanchor: "right",
    yanchor: "bottom",
  };
  const line = { width: 1, dash: "dash", color: colour("quiet") };
  return { type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line, label };
}
