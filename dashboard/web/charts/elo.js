// The Elo curve of a run, and all that is marked on it.

/** @import { Estimate, Generation, Measurement } from "../types.js" */
/** @import { Axis, Figure, Point, Series } from "./drawing.js" */

import * as format from "../format.js";
import { verdictName } from "../names.js";

/** @typedef {"number" | "seconds" | "games"} Measure */
/** @typedef {Record<Measure, number> & { rating: Estimate | null }} Moment */
/** @typedef {{ axis: Axis, at: (moment: Moment) => number }} Timeline */

/** @type {[Measure, string][]} */
export const MEASURES = [
  ["number", "Generation"],
  ["seconds", "Time"],
  ["games", "Games"],
];
/** @type {Axis} */
export const BY_GENERATION = { title: "generation", includes: [0, 4], steps: [1] };
const START = { number: 0, seconds: 0, games: 0, rating: { elo: 0, margin: 0 } };

/**
 * @param {Measure} measure
 * @param {Moment[]} moments all that are to fit
 * @returns {Timeline}
 */
export function timeline(measure, moments) {
  const last = moments.reduce((most, moment) => Math.max(most, moment[measure]), 0);
  const [size, unit] = measure === "seconds" ? format.timeUnit(last) : [1, ""];
  const axes = {
    number: BY_GENERATION,
    seconds: { title: `${unit}s of running` },
    games: { title: "games" },
  };
  return { axis: axes[measure], at: (moment) => moment[measure] / size };
}

/**
 * @param {Generation[]} generations
 * @param {Timeline} along
 * @param {string} colour
 * @param {string} name
 * @returns {Series} the rated champions, with their band
 */
export function ratingCurve(generations, { at }, colour, name) {
  const points = [START, ...generations].flatMap((each) => {
    const tip = `Generation ${each.number}: ${format.elo(each.rating)}`;
    return each.rating
      ? [{ x: at(each), y: each.rating.elo, margin: each.rating.margin, tip }]
      : [];
  });
  return { name, colour, points, line: "solid", mark: "dot" };
}

/**
 * @param {Generation[]} generations
 * @param {Measurement[]} measurements
 * @param {Measure} measure
 * @returns {Figure}
 */
export function eloFigure(generations, measurements, measure) {
  const along = timeline(measure, generations);
  const byNumber = [START, ...generations];
  const firstNnue = generations.find(({ kind, promoted }) => promoted && kind === "nnue");
  return {
    series: [
      ratingCurve(generations, along, "accent", "Rating, 95% band"),
      {
        name: "Verification gains (optimistic)",
        colour: "quiet",
        line: "dotted",
        points: gains(generations, along),
      },
      {
        name: "Rejected",
        colour: "bad",
        mark: "cross",
        points: rejections(generations, byNumber, along),
      },
      {
        name: "Against an outside engine",
        colour: "texel",
        mark: "diamond",
        points: anchors(measurements, byNumber, along),
      },
    ],
    x: along.axis,
    divider: firstNnue && { x: along.at(firstNnue), label: "NNUE" },
    whenEmpty:
      generations.length > 0
        ? undefined
        : "The curve begins with the first candidate, usually within a minute.",
  };
}

/**
 * @param {Generation[]} generations
 * @param {Timeline} along
 * @returns {Point[]} each champion's verification gain, added to its parent's sum
 */
function gains(generations, { at }) {
  const sums = new Map([[0, { x: 0, y: 0, tip: "" }]]);
  for (const each of generations.filter(({ promoted }) => promoted)) {
    const y = (sums.get(each.parent)?.y ?? 0) + (each.verification?.elo ?? 0);
    sums.set(each.number, { x: at(each), y, tip: `The gains add up to ${format.signed(y)}` });
  }
  return [...sums.values()];
}

/**
 * @param {Generation[]} generations
 * @param {Moment[]} byNumber
 * @param {Timeline} along
 * @returns {Point[]} each at the rating of the champion that it failed to beat
 */
function rejections(generations, byNumber, { at }) {
  return generations.flatMap((each) => {
    const { rating } = byNumber[each.parent];
    const tip = `Generation ${each.number}: ${verdictName(each).toLowerCase()}`;
    return rating && !each.promoted ? [{ x: at(each), y: rating.elo, tip }] : [];
  });
}

/**
 * @param {Measurement[]} measurements
 * @param {Moment[]} byNumber
 * @param {Timeline} along
 * @returns {Point[]} each generation's last rating against an outside engine, as a label on its point
 */
function anchors(measurements, byNumber, { at }) {
  const last = new Map(
    measurements.filter(({ caveat }) => !caveat).map((each) => [each.generation, each]),
  );
  return [...last.values()].flatMap(({ generation, rating, margin }) => {
    const moment = byNumber[generation];
    return moment?.rating
      ? [{ x: at(moment), y: moment.rating.elo, label: format.rating(rating, margin) }]
      : [];
  });
}
