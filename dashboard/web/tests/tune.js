// A tune's parameters as they move.

/** @import { Figure } from "../charts/drawing.js" */
/** @import { Column } from "../parts/table.js" */
/** @import { TestPart } from "./actions.js" */
/** @import { Parameter, Test } from "./types.js" */

import { getText } from "../api.js";
import { createChart, seriesColour } from "../charts/chart.js";
import { button, div, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { card } from "../parts/card.js";
import { copy } from "../parts/dialogs.js";
import { toastFailure } from "../parts/messages.js";
import { table } from "../parts/table.js";

/** The chart has the parameters that have moved furthest, up to this many. */
const DRAWN = 10;
const NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, useGrouping: false });

/** @type {Column<Parameter>[]} */
const COLUMNS = [
  ["Parameter", "wraps", ({ name }) => name],
  ["Start", "number", ({ start }) => NUMBER.format(start)],
  ["Now", "number", ({ value }) => NUMBER.format(value)],
  ["Moved, in c_end", "number", (each) => format.signed(moved(each, each.value), 2)],
  ["Range", "number", ({ min, max }) => `${min} to ${max}`],
];

/**
 * @param {string} route the test's, under /api/v1
 * @param {AbortSignal} signal
 * @returns {TestPart}
 */
export function tunePart(route, signal) {
  const chart = createChart("How far each parameter has moved", signal);
  const draw = whenChanged(chart.draw);
  const list = table(COLUMNS, "");
  const copyLines = button("Copy the lines", () =>
    getText(`${route}/params`).then((lines) => copy(lines, "The list of parameters"), toastFailure),
  );
  const about = "The chart shows how far each has moved from its start, in units of its c_end.";
  const element = card(
    "Parameters",
    { about, tools: [copyLines] },
    div("columns", chart.element, list.element),
  );
  return {
    element,
    show(test) {
      element.hidden = test.kind !== "tune";
      list.show(test.params);
      draw(figure(test));
    },
  };
}

/**
 * @param {Parameter} parameter
 * @param {number} value
 * @returns {number}
 */
function moved({ start, c_end }, value) {
  return (value - start) / c_end;
}

/**
 * @param {Test} test
 * @returns {Figure}
 */
function figure({ params, history, max_pairs }) {
  /** @type {(index: number) => number} */
  const distance = (index) => Math.abs(moved(params[index], params[index].value));
  const furthest = [...params.keys()]
    .sort((one, other) => distance(other) - distance(one))
    .slice(0, DRAWN);
  const series = furthest
    .sort((one, other) => one - other)
    .map((index, place) => ({
      name: params[index].name,
      colour: seriesColour(place),
      line: /** @type {"solid" | "dashed"} */ (place < DRAWN / 2 ? "solid" : "dashed"),
      points: [
        { x: 0, y: 0 },
        ...history.map(({ pairs, values }) => ({
          x: pairs,
          y: moved(params[index], values[index]),
          tip: `${params[index].name} ${NUMBER.format(values[index])} after ${format.count(pairs, "pair")}`,
        })),
      ],
    }));
  return {
    series,
    x: { title: "pairs", includes: [max_pairs], steps: [1] },
    whenEmpty: history.length ? undefined : "They begin to move with the first pair.",
  };
}
