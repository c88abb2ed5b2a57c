// A review as a graph, and as a count of each class of move.

/** @import { Point, Series } from "../charts/drawing.js" */
/** @import { Column } from "../parts/table.js" */
/** @import { Colour, Review } from "../types.js" */

import { moveNumber, sideToMoveOf } from "../board/fen.js";
import { moveName } from "../board/stepping.js";
import { createChart } from "../charts/chart.js";
import { div } from "../dom.js";
import * as format from "../format.js";
import { table } from "../parts/table.js";
import { SIGNS } from "./tree.js";

/** A larger lead, and a mate, are drawn as this many pawns. */
const HIGHEST = 10;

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
  const counts = table(
    /** @type {Column<string[]>[]} */ ([
      [
        "Moves",
        "",
        ([name]) => ({ text: format.capitalised(name), className: name.split(" ")[0] }),
      ],
      ["White", "number", ([, white]) => white],
      ["Black", "number", ([, , black]) => black],
    ]),
    "",
  );
  return {
    element: div("with-side", chart.element, counts.element),
    show(review, perspective, ply) {
      const { game, marks } = review;
      // White's nth move is drawn at n, and Black's reply half a step later.
      start = moveNumber(game.start) - (sideToMoveOf(game.start) === "white" ? 0.5 : 0);
      const points = pointsOf(review, perspective, start);
      /** @type {(name: string) => Series} */
      const faults = (name) => ({
        name: format.capitalised(name),
        colour: name,
        mark: "diamond",
        points: points
          .filter((_, at) => marks[at].judgement?.class === name)
          .map(({ x, y }) => ({ x, y })),
      });
      const name = `Pawns for ${format.capitalised(perspective)}`;
      chart.draw({
        series: [
          { name, colour: "series-4", line: "solid", points },
          ...["inaccuracy", "mistake", "blunder"].map(faults),
        ],
        x: {
          title: "Move",
          includes: [start, start + game.moves.length / 2],
          steps: [1, 2, 5, 10, 20, 50, 100, 200],
        },
        y: { includes: [-1, 1], format: (pawns) => format.signed(pawns, pawns % 1 ? 1 : 0) },
        divider: ply < 0 ? undefined : { x: start + ply / 2, label: "" },
      });
      counts.show(
        Object.entries(SIGNS).map(([each, sign]) => [
          `${each} ${sign}`,
          ...[0, 0.5].map((half) =>
            String(
              points.filter(({ x }, at) => x % 1 === half && marks[at].judgement?.class === each)
                .length,
            ),
          ),
        ]),
      );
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
