// The Elo curve and its 95% band.

/** @import { Status } from "../status.js" */

import { byId, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { colour, darkMode, drawChart } from "./theme.js";

/** @typedef {{ number: number, kind: string, elo: number, margin: number }} Point */

const draw = whenChanged((/** @type {{ points: Point[], dark: boolean }} */ { points }) => {
  const x = points.map((point) => point.number);
  const edge = { x, mode: "lines", line: { width: 0 }, hoverinfo: "skip" };
  const kinds = [...new Set(points.map((point) => point.kind))];
  const traces = [
    { ...edge, y: points.map(({ elo, margin }) => elo - margin), showlegend: false },
    {
      ...edge,
      y: points.map(({ elo, margin }) => elo + margin),
      name: "95% band",
      fill: "tonexty",
      fillcolor: colour("band"),
    },
    {
      ...edge,
      y: points.map(({ elo }) => elo),
      line: { width: 2, color: colour("accent") },
      showlegend: false,
    },
    ...kinds.map((kind) => markers(kind, points)),
  ];
  const last = Math.max(4, ...x);
  const range = points.length > 1 ? undefined : [-25, 500];
  drawChart(byId("elo-chart"), traces, [-0.03 * last, 1.03 * last], { range });
});

/**
 * @param {Status} status
 * @returns {void}
 */
export function drawElo({ start, generations, rating_nodes }) {
  byId("elo-method").textContent =
    `Each champion over generation 0, at ${format.count(rating_nodes)} nodes a move. ` +
    "It is fitted only to games that decided no promotion.";
  const rated = generations.flatMap(({ number, kind, rating }) =>
    rating ? [{ number, kind, ...rating }] : [],
  );
  const anchor = { number: 0, kind: start.kind, elo: 0, margin: 0 };
  draw({ points: [anchor, ...rated], dark: darkMode.matches });
}

/**
 * @param {string} kind
 * @param {Point[]} all
 * @returns {object} the trace of one learner's champions
 */
function markers(kind, all) {
  const points = all.filter((point) => point.kind === kind);
  return {
    name: format.learner(kind),
    mode: "markers",
    marker: { size: 8, color: colour(kind) },
    x: points.map(({ number }) => number),
    y: points.map(({ elo }) => elo),
    text: points.map((point) => format.elo(point)),
    hovertemplate: "Generation %{x}: %{text}<extra></extra>",
  };
}
