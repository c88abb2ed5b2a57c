// The loss after each epoch of each generation.

/** @import { Activity, Epoch, Generation } from "../types.js" */
/** @import { Figure } from "./chart.js" */

import * as format from "../format.js";
import { colour } from "./chart.js";

/** @typedef {{ number: number, kind: string, epochs: Epoch[] }} Training */

/** @type {[loss: keyof Epoch, name: string, dash: string][]} */
const LINES = [
  ["train_loss", "training", "solid"],
  ["holdout_loss", "holdout", "4px,3px"],
];
/** The chart shows this many of the newest generations. */
const SHOWN = 24;
/** How much of its place on the axis a generation's epochs fill. */
const SPREAD = 0.8;

/**
 * @param {Generation[]} generations
 * @param {Pick<Activity, "generation" | "learner" | "epochs">} next
 * @returns {Figure}
 */
export function lossFigure(generations, next) {
  const all = [
    ...generations.map(({ number, kind, training }) => ({
      number,
      kind,
      epochs: training?.epochs ?? [],
    })),
    { number: next.generation, kind: next.learner, epochs: next.epochs },
  ];
  const trainings = all.filter(({ epochs }) => epochs.length > 0).slice(-SHOWN);
  const kinds = [...new Set(trainings.map((training) => training.kind))];
  const traces = kinds.flatMap((kind) =>
    LINES.map(([loss, name, dash]) => ({
      ...curve(
        trainings.filter((training) => training.kind === kind),
        loss,
      ),
      name: `${format.learner(kind)} ${name}`,
      mode: "lines",
      line: { width: 2, dash, color: colour(kind) },
      hovertemplate: `%{text}: ${name} loss %{y:.5f}<extra></extra>`,
    })),
  );
  const [first, last] = [trainings[0]?.number ?? 1, trainings.at(-1)?.number ?? 1];
  return {
    traces,
    x: { title: "generation", whole: [first - 0.5, Math.max(first + 3, last) + 0.5] },
    y: { more: { tickformat: ".2~r" } },
    whenEmpty: traces.length > 0 ? undefined : "The losses appear when training begins.",
  };
}

/**
 * One line through all `trainings`, broken between them.
 * @param {Training[]} trainings
 * @param {keyof Epoch} loss
 * @returns {{ x: number[], y: (number | null)[], text: string[] }}
 */
function curve(trainings, loss) {
  const points = trainings.flatMap(({ number, epochs }) => {
    // A single epoch is drawn as a level line, since a point has no dashes.
    const drawn = epochs.length > 1 ? epochs : [...epochs, ...epochs];
    const line = drawn.map((epoch, index) => ({
      x: number + SPREAD * (index / (drawn.length - 1) - 0.5),
      y: epoch[loss],
      text: `Generation ${number}, epoch ${Math.min(index + 1, epochs.length)}`,
    }));
    return [...line, { x: number + 0.5, y: null, text: "" }];
  });
  return {
    x: points.map(({ x }) => x),
    y: points.map(({ y }) => y),
    text: points.map(({ text }) => text),
  };
}
