// The one look of all charts. Its colours come from the style sheet.

/**
 * The part of plotly.js that is used. Its own script has put it on `window`.
 * @typedef {object} Plotly
 * @property {(at: HTMLElement, traces: object[], layout: object, config: object) => void} react
 */

const plotly = /** @type {Plotly} */ (Reflect.get(window, "Plotly"));

export const darkMode = window.matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {string} name a custom property of the style sheet, without its dashes
 * @returns {string}
 */
export function colour(name) {
  const style = getComputedStyle(document.documentElement);
  return style.getPropertyValue(`--${name}`).trim() || style.getPropertyValue("--accent").trim();
}

/**
 * Draws `traces` over an axis of generations.
 * @param {HTMLElement} at
 * @param {object[]} traces
 * @param {[first: number, last: number]} range of the generations
 * @param {object} yaxis
 * @returns {void}
 */
export function drawChart(at, traces, range, yaxis) {
  const axis = { gridcolor: colour("line"), zeroline: false, automargin: true };
  const whole = range[1] - range[0] < 12 ? { tick0: 0, dtick: 1 } : {};
  const layout = {
    font: { family: getComputedStyle(at).fontFamily, size: 12, color: colour("quiet") },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    margin: { l: 10, r: 10, t: 34, b: 10 },
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    xaxis: { ...axis, ...whole, range, title: { text: "generation", standoff: 8 } },
    yaxis: { ...axis, ...yaxis },
    // While this stays the same, a redraw keeps the reader's zoom.
    uirevision: "always",
  };
  plotly.react(at, traces, layout, { displayModeBar: false, responsive: true });
}
