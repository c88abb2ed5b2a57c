// A chart to read: pointing or the arrow keys give a value, dragging zooms, and the legend hides a line.

/** @import { Drawing, Figure, Point, Series } from "./drawing.js" */

import { div, h } from "../dom.js";
import { drawing, swatch } from "./drawing.js";

/** The pointer must come this near to a point, and a drag must be this long. */
const REACH_PIXELS = 30;

/**
 * @param {number} index
 * @returns {string} the colour of one of several like lines
 */
export function seriesColour(index) {
  return `series-${index % 5}`;
}

/**
 * @param {string} label
 * @param {AbortSignal} signal
 * @param {(point: Point) => void} [onPick] with it, pointing anywhere above or below a point is enough
 * @returns {{ element: HTMLElement, draw: (figure: Figure) => void }}
 */
export function createChart(label, signal, onPick) {
  const legend = div("legend");
  const empty = h("p", { className: "empty", hidden: true });
  const canvas = div("");
  const tip = h("output", { className: "tip", hidden: true });
  const plot = h(
    "div",
    { className: "plot", role: "group", ariaLabel: label, tabIndex: 0 },
    canvas,
    tip,
  );
  const whole = h("button", { type: "button", className: "small", hidden: true }, "Zoom out");
  /** @type {Set<string>} */
  const hidden = new Set();
  /** @type {Figure | undefined} */
  let figure;
  /** @type {[number, number] | undefined} */
  let zoom;
  /** @type {Drawing | undefined} */
  let drawn;

  const redraw = () => {
    whole.hidden = !zoom;
    if (figure && plot.clientWidth > 0) {
      const series = figure.series.filter(({ name }) => !hidden.has(name));
      drawn = drawing({ ...figure, series }, plot.getBoundingClientRect(), zoom);
      canvas.replaceChildren(drawn.element);
    }
  };
  /** @type {(range?: [number, number]) => void} */
  const zoomTo = (range) => {
    zoom = range;
    redraw();
  };
  whole.onclick = () => zoomTo();
  followReader(plot, tip, () => drawn, zoomTo, onPick);
  const resizing = new ResizeObserver(redraw);
  resizing.observe(plot);
  signal.addEventListener("abort", () => resizing.disconnect());

  /** @type {(series: Series) => HTMLElement} */
  const key = (series) => {
    const button = h(
      "button",
      { type: "button", className: "key", ariaPressed: String(!hidden.has(series.name)) },
      swatch(series),
      series.name,
    );
    button.onclick = () => {
      const wasHidden = hidden.delete(series.name);
      if (!wasHidden) {
        hidden.add(series.name);
      }
      button.ariaPressed = String(wasHidden);
      redraw();
    };
    return button;
  };
  return {
    element: div("chart", legend, plot, empty),
    draw(next) {
      const keyed = next.series.filter(({ name, points }) => name && points.length > 0);
      if (keyed.map(({ name }) => name).join("") + whole.textContent !== legend.textContent) {
        legend.replaceChildren(...keyed.map(key), whole);
      }
      empty.textContent = next.whenEmpty ?? "";
      empty.hidden = !next.whenEmpty;
      plot.hidden = !!next.whenEmpty;
      legend.hidden = !!next.whenEmpty;
      const isSameAxis = next.x.title === figure?.x.title;
      figure = next;
      zoomTo(isSameAxis ? zoom : undefined);
    },
  };
}

/**
 * @param {HTMLElement} plot
 * @param {HTMLElement} tip
 * @param {() => Drawing | undefined} drawn
 * @param {(range: [number, number]) => void} zoomTo
 * @param {((point: Point) => void) | undefined} onPick
 * @returns {void}
 */
function followReader(plot, tip, drawn, zoomTo, onPick) {
  const reach = onPick ? Number.POSITIVE_INFINITY : REACH_PIXELS;
  let chosen = -1;
  let dragStart = Number.NaN;
  /** @type {(index: number) => void} */
  const choose = (index) => {
    const spot = drawn()?.spots[index];
    chosen = index;
    tip.hidden = !spot;
    if (spot) {
      tip.textContent = spot.point.tip ?? "";
      tip.classList.toggle("late", spot.left > plot.clientWidth / 2);
      tip.style.left = `${spot.left}px`;
      tip.style.top = `${spot.top}px`;
    }
  };
  /** @type {(event: PointerEvent) => void} */
  const point = ({ offsetX, offsetY }) => {
    const distances = drawn()?.spots.map(({ left, top }) =>
      Math.hypot(left - offsetX, onPick ? 0 : top - offsetY),
    );
    choose(distances?.indexOf(distances.reduce((one, other) => Math.min(one, other), reach)) ?? -1);
  };
  const pick = () => {
    const picked = drawn()?.spots[chosen]?.point;
    if (picked) {
      onPick?.(picked);
    }
  };
  plot.onpointermove = point;
  plot.onpointerdown = (event) => {
    dragStart = event.pointerType === "mouse" ? event.offsetX : Number.NaN;
    point(event);
  };
  plot.onpointerup = ({ offsetX }) => {
    const x = drawn()?.x;
    if (x && Math.abs(offsetX - dragStart) > REACH_PIXELS) {
      zoomTo([x.valueAt(Math.min(offsetX, dragStart)), x.valueAt(Math.max(offsetX, dragStart))]);
    } else {
      pick();
    }
    dragStart = Number.NaN;
  };
  plot.onmouseleave = () => choose(-1);
  plot.onblur = () => choose(-1);
  plot.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const count = drawn()?.spots.length ?? 0;
    if (step && count > 0) {
      choose(chosen < 0 ? count - 1 : (chosen + step + count) % count);
      pick();
    }
  };
}
