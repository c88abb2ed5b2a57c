// A review as a graph, with each side's accuracy and a way to its next mistake.

/** @import { Point, Series } from "../charts/drawing.js" */
/** @import { Class, Colour, Review } from "../types.js" */

import { moveNumber, sideToMoveOf } from "../board/fen.js";
import { moveName } from "../board/stepping.js";
import { createChart } from "../charts/chart.js";
import { button, div, h, remark, setText } from "../dom.js";
import * as format from "../format.js";
import { times } from "../parts/forms.js";
import { SIGNS } from "./judgements.js";

/** A larger lead, and a mate, are drawn as this many pawns. */
const HIGHEST = 10;
/** @type {[Class, plural: string][]} */
const FAULTS = [
  ["inaccuracy", "inaccuracies"],
  ["mistake", "mistakes"],
  ["blunder", "blunders"],
];
export const REVIEW_TIMES = times([50, 200, 500, 1000, 3000, 10_000, 15_000, 30_000]);

/**
 * @param {AbortSignal} signal
 * @param {(ply: number) => void} onPick
 * @returns {{ element: HTMLElement, show: (review: Review, perspective: Colour, ply: number) => void }}
 */
export function reviewFigures(signal, onPick) {
  let start = 0;
  const chart = createChart("Evaluation through the game", signal, ({ x }) =>
    onPick(2 * (x - start)),
  );
  const sides = [sideSummary("white", onPick), sideSummary("black", onPick)];
  const state = remark();
  chart.element.classList.add("low");
  return {
    element: div(
      "stack tight",
      chart.element,
      div("halves", ...sides.map(({ element }) => element)),
      state,
    ),
    show(review, perspective, ply) {
      const { game, marks } = review;
      // White's nth move is drawn at n, and Black's reply half a step later.
      start = moveNumber(game.start) - (sideToMoveOf(game.start) === "white" ? 0.5 : 0);
      const points = pointsOf(review, perspective, start);
      /** @type {(fault: (typeof FAULTS)[number]) => Series} */
      const faults = ([name]) => ({
        name: format.capitalised(name),
        colour: name,
        mark: "diamond",
        points: points
          .filter((_, at) => marks[at].judgement?.class === name)
          .map(({ x, y }) => ({ x, y })),
      });
      const name = `Pawns for ${format.capitalised(perspective)}`;
      chart.draw({
        series: [{ name, colour: "series-4", line: "solid", points }, ...FAULTS.map(faults)],
        x: {
          includes: [start, start + game.moves.length / 2],
          steps: [1, 2, 5, 10, 20, 50, 100, 200],
        },
        y: { includes: [-1, 1], format: (pawns) => format.signed(pawns, pawns % 1 ? 1 : 0) },
        divider: ply < 0 ? undefined : { x: start + ply / 2, label: "" },
      });
      for (const side of sides) {
        side.show(review, ply);
      }
      setText(state, progress(review));
    },
  };
}

/**
 * @param {Colour} side
 * @param {(ply: number) => void} onPick
 * @returns {{ element: HTMLElement, show: (review: Review, ply: number) => void }}
 */
function sideSummary(side, onPick) {
  const name = format.capitalised(side);
  const figure = h("strong", {});
  const counts = remark();
  let due = 0;
  const next = button("Next mistake", () => onPick(due));
  next.className = "small";
  next.ariaLabel = `${name}'s next mistake`;
  return {
    element: div("", div("row apart", figure, next), counts),
    show({ game, marks, accuracy }, ply) {
      const own = marks.flatMap(({ judgement }, at) =>
        judgement && SIGNS[judgement.class] && sideToMoveOf(game.moves[at - 1].fen) !== side
          ? [{ at, fault: judgement.class }]
          : [],
      );
      const percent = accuracy[side === "white" ? 0 : 1];
      const tally = FAULTS.map(([singular, plural]) => {
        const { length } = own.filter(({ fault }) => fault === singular);
        return `${length} ${length === 1 ? singular : plural}`;
      });
      setText(
        figure,
        `${name}: ${percent === null ? format.NONE : `${Math.round(percent)}% accuracy`}`,
      );
      setText(counts, tally.join(", "));
      due = (own.find(({ at }) => at > ply) ?? own[0])?.at;
      next.disabled = own.length === 0;
    },
  };
}

/**
 * @param {Review} review
 * @param {Colour} perspective
 * @param {number} start
 * @returns {Point[]}
 */
function pointsOf({ game, marks }, perspective, start) {
  return marks.map(({ score, judgement }, ply) => {
    const own = perspective === "white" ? score : -score;
    const isMate = game.moves[ply - 1]?.san.endsWith("#");
    const move = moveName(game, ply) + (judgement ? SIGNS[judgement.class] : "");
    return {
      x: start + ply / 2,
      y: Math.max(-HIGHEST, Math.min(own / 100, HIGHEST)),
      tip: `${move} · ${isMate ? "checkmate" : format.evaluation(own)}`,
    };
  });
}

/**
 * @param {Review} review
 * @returns {string}
 */
function progress({ reviewer, millis, running, failure, marks, game }) {
  const done = Math.max(0, marks.length - 1);
  const all = game.moves.length;
  if (running) {
    return `${reviewer} has judged ${done} of ${all} moves…`;
  }
  const stop = `It ended after ${done} of ${all} moves: ${failure ?? "Pawl was stopped"}.`;
  return `Reviewed by ${reviewer}, at ${millis / 1000} s a move. ${done < all ? stop : ""}`;
}
