// A figure as SVG. Its colours are the style sheet's, so it follows the theme by itself.

/** @import { Scale } from "./axis.js" */

import { svg } from "../dom.js";
import { rangeOf, scale, ticks } from "./axis.js";

/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number} y
 * @property {number} [margin] half the height of a band around a line, or of a bar through a mark
 * @property {string} [tip] what pointing at it says
 * @property {boolean} [isFirst] whether the line breaks before it
 */

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {string} colour a custom property of the style sheet, without its dashes
 * @property {Point[]} points
 * @property {"solid" | "dashed" | "dotted"} [line]
 * @property {keyof typeof MARKS} [mark]
 * @property {boolean} [isOnRight] whether it goes by the right axis
 */

/**
 * @typedef {object} Axis
 * @property {string} [title]
 * @property {boolean} [isLog] points that are not positive are then left out
 * @property {number[]} [includes] values that it must reach
 * @property {number[]} [steps] the shortest distances between its ticks
 * @property {(value: number) => string} [format]
 */

/**
 * @typedef {object} Figure
 * @property {Series[]} series
 * @property {Axis} x
 * @property {Axis} [y]
 * @property {Axis} [right] a second upright axis
 * @property {{ x: number, label: string }} [divider] an upright line
 * @property {string} [whenEmpty] shown in place of the chart
 */

/** @typedef {{ element: SVGElement, x: Scale, spots: { point: Point, left: number, top: number }[] }} Drawing */

const MARKS = {
  dot: "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  cross: "m-3-3l6 6m0-6l-6 6",
  diamond: "m0-6l6 6-6 6-6-6z",
};
/** The room around the plot, in pixels. */
const EDGE = { left: 48, right: 14, top: 6, bottom: 42 };
/** An upright axis with a title needs this much more. */
const TITLE_PIXELS = 18;
/** Dots or crosses that would stand closer than this on average would hide the line. */
const LEAST_MARK_PIXELS = 8;
const NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });
const LARGE = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/**
 * @param {Figure} figure
 * @param {{ width: number, height: number }} size
 * @param {[number, number]} [zoom] the part of the x axis to show
 * @returns {Drawing} its spots are the points in view that have a tip, from left to right
 */
export function drawing(figure, { width, height }, zoom) {
  /** @type {(point: Point) => boolean} */
  const isDrawable = ({ x, y }) => !(figure.x.isLog && x <= 0) && !(figure.y?.isLog && y <= 0);
  const all = figure.series.map((each) => ({ ...each, points: each.points.filter(isDrawable) }));
  const outer = all.find(({ isOnRight, points }) => isOnRight && points.length > 0);
  const left = EDGE.left + (figure.y?.title ? TITLE_PIXELS : 0);
  const right = width - (outer ? EDGE.left + TITLE_PIXELS : EDGE.right);
  const bottom = height - EDGE.bottom + (figure.x.title ? 0 : TITLE_PIXELS);
  const places = all.flatMap(({ points }) => points.map(({ x }) => x));
  const across = zoom ?? rangeOf([...places, ...(figure.x.includes ?? [])], 0.02, figure.x.isLog);
  const x = scale(across, [left, right], figure.x.isLog);
  /** @type {(point: Point) => boolean} */
  const isInView = (point) => point.x >= x.from && point.x <= x.to;
  const [y, outerY] = [figure.y, figure.right].map((axis, side) => {
    const points = all.flatMap((each) => (Number(!!each.isOnRight) === side ? each.points : []));
    const heights = points
      .filter(isInView)
      .flatMap(({ y, margin = 0 }) => [y - margin, y + margin]);
    const range = rangeOf([...heights, ...(axis?.includes ?? [])], 0.04, axis?.isLog);
    return scale(range, [bottom, EDGE.top], axis?.isLog);
  });

  const columns = ticks(x, (right - left) / 70, figure.x.steps).flatMap((value) => [
    svg("path", { class: "grid", d: `M${x.place(value)} ${EDGE.top}V${bottom}` }),
    svg("text", { class: "centred", x: x.place(value), y: bottom + 17 }, tickText(figure.x, value)),
  ]);
  const rowCount = Math.max(3, (bottom - EDGE.top) / 36);
  const rows = ticks(y, rowCount).flatMap((value) => [
    svg("path", { class: "grid", d: `M${left} ${y.place(value)}H${right}` }),
    svg("text", { class: "ending", x: left - 6, y: y.place(value) + 4 }, tickText(figure.y, value)),
  ]);
  /** @type {(axis: Axis | undefined, at: number) => SVGElement} */
  const upright = (axis, at) => {
    const transform = `translate(${at} ${bottom / 2}) rotate(-90)`;
    return svg("text", { class: "centred", transform }, axis?.title ?? "");
  };
  const title = svg(
    "text",
    { class: "centred", x: (left + right) / 2, y: height - 4 },
    figure.x.title ?? "",
  );
  const element = svg("svg", { width, height, "aria-hidden": "true" });
  element.append(...columns, ...rows, title, upright(figure.y, 12));
  if (outer) {
    const labels = ticks(outerY, rowCount).map((value) =>
      svg("text", { x: right + 6, y: outerY.place(value) + 4 }, tickText(figure.right, value)),
    );
    const axis = svg("g", { class: "right-axis" }, ...labels, upright(figure.right, width - 4));
    element.append(coloured(axis, outer));
  }
  // An inner drawing cuts off what lies outside it.
  const box = { x: left, y: 0, width: right - left, height: bottom };
  const traces = all.map((series) => trace(series, x, series.isOnRight ? outerY : y));
  const viewBox = Object.values(box).join(" ");
  element.append(svg("svg", { ...box, viewBox }, ...divider(figure, x, bottom), ...traces));
  const spots = all.flatMap(({ points, isOnRight }) =>
    points
      .filter((point) => point.tip && isInView(point))
      .map((point) => ({
        point,
        left: x.place(point.x),
        top: (isOnRight ? outerY : y).place(point.y),
      })),
  );
  return { element, x, spots: spots.sort((one, other) => one.left - other.left) };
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
  const hasMargins = points.some(({ margin }) => margin);
  if (hasMargins && !line) {
    const d = points.map((point) => `M${at(point, 1)}L${at(point, -1)}`).join("");
    group.append(svg("path", { class: "line", d }));
  } else if (hasMargins) {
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
