// The loss after each epoch of the newest generations.

/** @import { Activity, Epoch, Generation } from "../types.js" */
/** @import { Figure, Point } from "./drawing.js" */

import * as format from "../format.js";
import { learnerName } from "../names.js";

/** @typedef {{ number: number, kind: string, epochs: Epoch[] }} Training */

/** @type {[loss: keyof Epoch, name: string, line: "solid" | "dashed"][]} */
export const LOSSES = [
  ["train_loss", "training", "solid"],
  ["holdout_loss", "holdout", "dashed"],
];
/** @type {typeof LOSSES} */
export const ACCURACY = [["accuracy", "holdout", "solid"]];
const SHOWN = 16;
/** How much of its place on the axis a generation's epochs fill. */
const SPREAD = 0.8;

/**
 * @param {Generation[]} generations
 * @param {Pick<Activity, "generation" | "learner" | "epochs">} next
 * @param {typeof LOSSES} lines
 * @returns {Figure}
 */
export function lossFigure(generations, next, lines) {
  const all = [
    ...generations.map(({ number, kind, training }) => ({
      number,
      kind,
      epochs: training?.epochs ?? [],
    })),
    { number: next.generation, kind: next.learner, epochs: next.epochs },
  ];
  const trainings = all.filter(({ epochs }) => epochs.length > 0).slice(-SHOWN);
  const series = [...new Set(trainings.map(({ kind }) => kind))].flatMap((kind) =>
    lines.map(([loss, name, line]) => ({
      name: `${learnerName(kind)} ${name}`,
      colour: kind,
      line,
      points: trainings.filter((each) => each.kind === kind).flatMap((each) => curve(each, loss)),
    })),
  );
  return {
    series,
    x: { title: "generation", includes: [(trainings[0]?.number ?? 1) + 3], steps: [1] },
    y:
      lines === ACCURACY
        ? { format: (part) => `${Math.round(100 * part)}%` }
        : { title: "loss, on a log axis", isLog: true },
    whenEmpty: series.length > 0 ? undefined : "This appears when training begins.",
  };
}

/**
 * @param {Training} training
 * @param {keyof Epoch} loss
 * @returns {Point[]}
 */
function curve({ number, epochs }, loss) {
  const losses = epochs.flatMap((epoch) => epoch[loss] ?? []);
  // A single epoch is drawn as a level line, since a point has no dashes.
  const drawn = losses.length > 1 ? losses : [...losses, ...losses];
  return drawn.map((y, index) => ({
    x: number + SPREAD * (index / (drawn.length - 1) - 0.5),
    y,
    isFirst: index === 0,
    tip: `Generation ${number}, epoch ${Math.min(index + 1, losses.length)}: ${loss === "accuracy" ? format.share(y) : format.loss(y)}`,
  }));
}
