// A figure as SVG. Its colours are the style sheet's, so it follows the theme by itself.

/** @import { Scale } from "./axis.js" */

import { svg } from "../dom.js";
import { rangeOf, scale, ticks } from "./axis.js";

/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number} y
 * @property {number} [margin] half the height of a band around it
 * @property {string} [tip] what pointing at it says
 * @property {string} [label] what stands beside it
 * @property {boolean} [isFirst] whether the line breaks before it
 */

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {string} colour a custom property of the style sheet, without its dashes
 * @property {Point[]} points
 * @property {"solid" | "dashed" | "dotted"} [line]
 * @property {keyof typeof MARKS} [mark]
 */

/**
 * @typedef {object} Axis
 * @property {string} [title]
 * @property {number[]} [includes] values that it must reach
 * @property {number[]} [steps] the shortest distances between its ticks
 * @property {(value: number) => string} [format]
 */

/**
 * @typedef {object} Figure
 * @property {Series[]} series
 * @property {Axis} x
 * @property {Axis} [y]
 * @property {{ x: number, label: string }} [divider] an upright line
 * @property {string} [whenEmpty] shown in place of the chart
 */

const MARKS = {
  dot: "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  cross: "m-3-3l6 6m0-6l-6 6",
  diamond: "m0-6l6 6-6 6-6-6z",
};
/** The room around the plot, in pixels. */
const EDGE = { left: 48, right: 14, top: 6, bottom: 42 };
/** Dots or crosses that would stand closer than this on average would hide the line. */
const LEAST_MARK_PIXELS = 8;
const NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });
const LARGE = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/**
 * @param {Figure} figure
 * @param {{ width: number, height: number }} size
 * @param {[number, number]} [zoom] the part of the x axis to show
 * @returns {{ element: SVGElement, x: Scale, y: Scale }}
 */
export function drawing(figure, { width, height }, zoom) {
  const right = width - EDGE.right;
  const bottom = height - EDGE.bottom;
  const points = figure.series.flatMap((series) => series.points);
  const across = zoom ?? rangeOf([...points.map(({ x }) => x), ...(figure.x.includes ?? [])], 0.02);
  const inView = points.filter(({ x }) => x >= across[0] && x <= across[1]);
  const heights = inView.flatMap(({ y, margin = 0 }) => [y - margin, y + margin]);
  const x = scale(across, [EDGE.left, right]);
  const y = scale(rangeOf([...heights, ...(figure.y?.includes ?? [])], 0.04), [bottom, EDGE.top]);

  const columns = ticks(x, (right - EDGE.left) / 70, figure.x.steps).flatMap((value) => [
    svg("path", { class: "grid", d: `M${x.place(value)} ${EDGE.top}V${bottom}` }),
    svg("text", { class: "centred", x: x.place(value), y: bottom + 17 }, tickText(figure.x, value)),
  ]);
  const rows = ticks(y, (bottom - EDGE.top) / 36).flatMap((value) => [
    svg("path", { class: "grid", d: `M${EDGE.left} ${y.place(value)}H${right}` }),
    svg(
      "text",
      { class: "ending", x: EDGE.left - 6, y: y.place(value) + 4 },
      tickText(figure.y, value),
    ),
  ]);
  const title = svg(
    "text",
    { class: "centred", x: (EDGE.left + right) / 2, y: height - 4 },
    figure.x.title ?? "",
  );
  // An inner drawing cuts off what lies outside it.
  const box = { x: EDGE.left, y: 0, width: right - EDGE.left, height: bottom };
  const traces = figure.series.map((series) => trace(series, x, y));
  const plot = svg(
    "svg",
    { ...box, viewBox: Object.values(box).join(" ") },
    ...divider(figure, x, bottom),
    ...traces,
  );
  return {
    element: svg("svg", { width, height, "aria-hidden": "true" }, ...columns, ...rows, title, plot),
    x,
    y,
  };
}

/**
 * @param {Series} series
 * @returns {SVGElement} a sample of it, for a legend
 */
export function swatch(series) {
  const line = series.line ? [svg("path", { class: `line ${series.line}`, d: "M0 7H22" })] : [];
  const mark = series.mark
    ? [svg("path", { class: series.mark, d: `M11 7${MARKS[series.mark]}` })]
    : [];
  return coloured(
    svg("svg", { width: 22, height: 14, "aria-hidden": "true" }, ...line, ...mark),
    series,
  );
}

/**
 * @param {Axis | undefined} axis
 * @param {number} value
 * @returns {string}
 */
function tickText(axis, value) {
  return (
    axis?.format?.(value) ??
    (Math.abs(value) < 10_000 ? NUMBER : LARGE).format(value).replace("-", "−")
  );
}

/**
 * @param {Figure} figure
 * @param {Scale} x
 * @param {number} bottom
 * @returns {SVGElement[]}
 */
function divider({ divider: at }, x, bottom) {
  if (!at) {
    return [];
  }
  const label = svg("text", { x: x.place(at.x) + 6, y: bottom - 6 }, at.label);
  return [svg("path", { class: "divider", d: `M${x.place(at.x)} ${EDGE.top}V${bottom}` }), label];
}

/**
 * @param {Series} series
 * @param {Scale} x
 * @param {Scale} y
 * @returns {SVGElement}
 */
function trace(series, x, y) {
  const { points, line, mark } = series;
  /** @type {(point: Point, side?: number) => string} */
  const at = (point, side = 0) =>
    `${x.place(point.x).toFixed(1)} ${y.place(point.y + side * (point.margin ?? 0)).toFixed(1)}`;
  const group = coloured(svg("g", {}), series);
  if (points.some(({ margin }) => margin)) {
    const outline = [
      ...points.map((point) => at(point, 1)),
      ...points.map((point) => at(point, -1)).reverse(),
    ];
    group.append(svg("path", { class: "band", d: `M${outline.join("L")}z` }));
  }
  if (line) {
    const d = points
      .map((point, index) => `${index === 0 || point.isFirst ? "M" : "L"}${at(point)}`)
      .join("");
    group.append(svg("path", { class: `line ${line}`, d }));
  }
  const inView = points.filter((point) => point.x >= x.from && point.x <= x.to);
  const isCrowded = inView.length * LEAST_MARK_PIXELS > x.place(x.to) - x.place(x.from);
  if (mark && !isCrowded) {
    group.append(
      svg("path", {
        class: mark,
        d: inView.map((point) => `M${at(point)}${MARKS[mark]}`).join(""),
      }),
    );
  } else if (mark && !line) {
    // They become a rug along the axis, until the reader zooms in.
    const d = inView
      .map((point) => `M${x.place(point.x).toFixed(1)} ${y.place(y.from)}v-6`)
      .join("");
    group.append(svg("path", { class: "rug", d }));
  }
  for (const point of inView.filter(({ label }) => label)) {
    const isLate = point.x > (x.from + x.to) / 2;
    const place = { x: x.place(point.x) + (isLate ? 4 : -4), y: y.place(point.y) + 21 };
    group.append(
      svg("text", { class: isLate ? "label ending" : "label", ...place }, point.label ?? ""),
    );
  }
  return group;
}

/**
 * @param {SVGElement} element
 * @param {Series} series
 * @returns {SVGElement}
 */
function coloured(element, series) {
  element.style.color = `var(--${series.colour}, var(--accent))`;
  return element;
}
