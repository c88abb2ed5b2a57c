// The one look of all charts. Its colours come from the style sheet.

/** @import { Estimate } from "../types.js" */

import { div, h } from "../dom.js";
import * as format from "../format.js";

/**
 * The part of plotly.js that is used.
 * @typedef {object} Plotly
 * @property {(at: HTMLElement, traces: object[], layout: object, config: object) => void} react
 * @property {(at: HTMLElement) => void} purge
 */

/**
 * @typedef {object} Axis
 * @property {string} [title]
 * @property {[number, number]} [whole] the range of an axis that counts whole things
 * @property {object} [more] anything else, as plotly.js takes it
 */

/**
 * @typedef {object} Figure
 * @property {object[]} traces
 * @property {Axis} x
 * @property {Axis} [y]
 * @property {object} [more] anything else of the layout
 * @property {string} [whenEmpty] shown in place of the chart
 */

const darkMode = window.matchMedia("(prefers-color-scheme: dark)");
const hasTouch = window.matchMedia("(pointer: coarse)").matches;
/** @type {Promise<Plotly> | undefined} */
let loading;

/**
 * plotly.js is large, so it is loaded only once the rest of the page is there to use.
 * @returns {Promise<Plotly>}
 */
function plotly() {
  loading ??= new Promise((resolve, reject) => {
    const onload = () => resolve(Reflect.get(window, "Plotly"));
    const onerror = () => {
      loading = undefined;
      reject(new Error("plotly.js did not load"));
    };
    document.head.append(h("script", { src: "plotly.js", onload, onerror }));
  });
  return loading;
}

/**
 * @param {string} name a custom property of the style sheet, without its dashes
 * @returns {string}
 */
export function colour(name) {
  const style = getComputedStyle(document.documentElement);
  return style.getPropertyValue(`--${name}`).trim() || style.getPropertyValue("--accent").trim();
}

/**
 * @param {number} index
 * @returns {string} the colour of one of several like lines
 */
export function seriesColour(index) {
  return colour(`series-${index % 5}`);
}

/**
 * `draw` takes a function, so that it can be asked again when the colours change.
 * @param {string} label
 * @param {AbortSignal} signal
 * @returns {{ element: HTMLElement, draw: (figure: () => Figure) => void }}
 */
export function createChart(label, signal) {
  const [plot, empty] = [
    h("div", { role: "img", ariaLabel: label }),
    h("p", { className: "empty", hidden: true }),
  ];
  /** @type {(() => Figure) | undefined} */
  let latest;
  const redraw = async () => {
    const whenEmpty = latest?.().whenEmpty;
    [empty.textContent, empty.hidden, plot.hidden] = [whenEmpty ?? "", !whenEmpty, !!whenEmpty];
    const library = whenEmpty ? undefined : await plotly().catch(() => undefined);
    if (library && latest && !signal.aborted && plot.offsetParent) {
      const figure = latest();
      library.react(plot, figure.traces, layout(figure), {
        displayModeBar: false,
        responsive: true,
        showTips: false,
      });
    }
  };
  darkMode.addEventListener("change", redraw, { signal });
  signal.addEventListener("abort", () => loading?.then((library) => library.purge(plot)));
  return {
    element: div("chart", plot, empty),
    draw(figure) {
      latest = figure;
      redraw();
    },
  };
}

/**
 * @param {number[]} x
 * @param {Estimate[]} estimates
 * @param {string} shade as `#rrggbb`
 * @param {string} name
 * @returns {object[]} the traces of a line and its 95% band
 */
export function band(x, estimates, shade, name) {
  const edge = {
    x,
    mode: "lines",
    line: { width: 0 },
    hoverinfo: "skip",
    showlegend: false,
    legendgroup: name,
  };
  return [
    { ...edge, y: estimates.map(({ elo, margin }) => elo - margin) },
    {
      ...edge,
      y: estimates.map(({ elo, margin }) => elo + margin),
      fill: "tonexty",
      fillcolor: `${shade}26`,
    },
    {
      x,
      y: estimates.map(({ elo }) => elo),
      text: estimates.map(format.elo),
      name,
      legendgroup: name,
      mode: x.length > 60 ? "lines" : "lines+markers",
      line: { width: 2, color: shade },
      hovertemplate: "%{text}<extra></extra>",
    },
  ];
}

/**
 * @param {Figure} figure
 * @returns {object}
 */
function layout({ x, y = {}, more }) {
  const font = {
    family: getComputedStyle(document.body).fontFamily,
    size: 12,
    color: colour("quiet"),
  };
  return {
    font,
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    margin: { l: 10, r: 10, t: 10, b: 10 },
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", tracegroupgap: 0 },
    hoverlabel: {
      bgcolor: colour("card"),
      bordercolor: colour("line"),
      font: { ...font, color: colour("text") },
    },
    // On a phone a drag must scroll the page.
    dragmode: hasTouch ? false : "zoom",
    xaxis: axis(x),
    yaxis: axis(y),
    // While this stays the same, a redraw keeps the reader's zoom.
    uirevision: x.title ?? "always",
    ...more,
  };
}

/**
 * @param {Axis} wanted
 * @returns {object}
 */
function axis({ title, whole, more }) {
  const span = whole ? whole[1] - whole[0] : 0;
  const range = whole && [whole[0] - 0.03 * span, whole[1] + 0.03 * span];
  const ticks = whole && span < 12 ? { tick0: 0, dtick: 1 } : {};
  const look = { gridcolor: colour("line"), zeroline: false, automargin: true };
  return { ...look, ...ticks, range, title: { text: title, standoff: 8 }, ...more };
}
