// The loss after each epoch of each generation.

/** @import { Epoch, Status } from "../status.js" */

import { byId, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { colour, darkMode, drawChart } from "./theme.js";

/** @typedef {{ number: number, kind: string, epochs: Epoch[] }} Training */

/** @type {[loss: keyof Epoch, name: string, dash: string][]} */
const LINES = [
  ["train_loss", "training", "solid"],
  ["holdout_loss", "holdout", "4px,3px"],
];
/** The chart opens on this many of the newest generations. */
const SHOWN = 12;
/** How much of its place on the axis a generation's epochs fill. */
const SPREAD = 0.8;

const draw = whenChanged((/** @type {{ trainings: Training[], dark: boolean }} */ data) => {
  const kinds = [...new Set(data.trainings.map((training) => training.kind))];
  const traces = kinds.flatMap((kind) => {
    const trainings = data.trainings.filter((training) => training.kind === kind);
    return LINES.map(([loss, name, dash]) => ({
      ...curve(trainings, loss),
      name: `${format.learner(kind)} ${name}`,
      mode: "lines",
      line: { width: 2, dash, color: colour(kind) },
      hovertemplate: `%{text}: ${name} loss %{y:.5f}<extra></extra>`,
    }));
  });
  const last = Math.max(4, data.trainings.at(-1)?.number ?? 0);
  const first = Math.max(1, last - SHOWN + 1);
  const shown = data.trainings.filter((training) => training.number >= first);
  drawChart(byId("loss-chart"), traces, [first - 0.5, last + 0.5], {
    type: "log",
    dtick: "D2",
    range: logRange(shown.flatMap((training) => training.epochs)),
    tickformat: ".2~r",
  });
});

/**
 * @param {Status} status
 * @returns {void}
 */
export function drawLoss({ generations, activity }) {
  const trainings = [
    ...generations.map(({ number, kind, training }) => ({
      number,
      kind,
      epochs: training?.epochs ?? [],
    })),
    { number: activity.generation, kind: activity.learner, epochs: activity.epochs },
  ];
  draw({ trainings: trainings.filter(({ epochs }) => epochs.length > 0), dark: darkMode.matches });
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

/**
 * @param {Epoch[]} epochs
 * @returns {[number, number]} the powers of ten that hold their losses, with a margin
 */
function logRange(epochs) {
  const losses = epochs.flatMap((epoch) => LINES.map(([loss]) => epoch[loss] ?? 0));
  const powers = losses.filter((loss) => loss > 0).map(Math.log10);
  return powers.length > 0 ? [Math.min(...powers) - 0.03, Math.max(...powers) + 0.03] : [-2, -1];
}
