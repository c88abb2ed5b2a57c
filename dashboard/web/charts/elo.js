// The Elo curve of a run, and all that is marked on it.

/** @import { Estimate, Generation, Measurement } from "../types.js" */
/** @import { Axis, Figure, Point, Series } from "./drawing.js" */

import * as format from "../format.js";
import { scaleName, verdictName } from "../names.js";

/** @typedef {"number" | "seconds" | "core_hours" | "games"} Measure */
/** @typedef {Record<Measure, number> & { rating: Estimate | null }} Moment */
/** @typedef {{ axis: Axis, at: (moment: Moment) => number }} Timeline */

/** @type {[Measure, string][]} */
export const MEASURES = [
  ["number", "Generation"],
  ["seconds", "Time"],
  ["core_hours", "Core-hours"],
  ["games", "Games"],
];
/** @type {Axis} */
export const BY_GENERATION = { title: "generation", includes: [0, 4], steps: [1] };
/** @type {Axis} */
export const OVER_THE_START = { title: "Elo over generation 0" };
const START = { number: 0, seconds: 0, core_hours: 0, games: 0, rating: { elo: 0, margin: 0 } };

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
    core_hours: { title: "core-hours, on a log axis", isLog: true },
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
  const measured = onBestScale(measurements);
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
        isOnRight: true,
        points: anchors(measured, byNumber, along),
      },
    ],
    x: along.axis,
    y: OVER_THE_START,
    right: { title: scaleName(measured[0]), format: String },
    divider: firstNnue?.[measure] ? { x: along.at(firstNnue), label: "NNUE" } : undefined,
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
 * @returns {Point[]}
 */
function anchors(measurements, byNumber, { at }) {
  return measurements.flatMap(({ generation, rating, margin, engine }) => {
    const tip = `Generation ${generation}: ${format.rating(rating, margin)} against ${engine}`;
    return byNumber[generation] ? [{ x: at(byNumber[generation]), y: rating, margin, tip }] : [];
  });
}

/**
 * Ratings on unlike scales cannot share an axis, and that of rated engines is the one that people know.
 * @param {Measurement[]} measurements
 * @returns {Measurement[]} each generation's last reliable one on that scale, or else on the newest one's
 */
export function onBestScale(measurements) {
  const reliable = measurements.filter(({ caveat }) => !caveat);
  const best = reliable.find(({ scale }) => scale === "rated_engines") ?? reliable.at(-1);
  const alike = reliable.filter(({ scale }) => scale === best?.scale);
  const last = new Map(alike.map((each) => [each.generation, each]));
  return [...last.values()].sort((one, other) => one.generation - other.generation);
}
