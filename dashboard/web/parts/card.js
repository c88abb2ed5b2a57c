// The boxes that pages are made of.

/** @import { Child } from "../dom.js" */

import { div, h, remark, setText } from "../dom.js";

/** @typedef {[title: string, figure: string, note: string]} Tile */

/**
 * @param {string} title
 * @param {{ about?: Child, tools?: Child[] }} head
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function card(title, { about, tools = [] }, ...children) {
  const heading = div("", h("h2", {}, title), ...(about ? [remark(about)] : []));
  const head = div("card-head", heading, div("row", ...tools));
  return h("section", { className: "card", ariaLabel: title }, head, ...children);
}

/** @returns {{ element: HTMLElement, show: (tiles: Tile[]) => void }} a row of key figures */
export function tiles() {
  const element = h("dl", { className: "tiles" });
  /** @type {() => HTMLElement} */
  const blank = () =>
    div("card", h("dt", {}), h("dd", { className: "figure" }), h("dd", { className: "quiet" }));
  return {
    element,
    show(all) {
      all.forEach((tile, index) => {
        const box = element.children[index] ?? element.appendChild(blank());
        tile.forEach((text, line) => {
          setText(box.children[line], text);
        });
      });
    },
  };
}

/**
 * @param {[name: string, value: Child][]} rows
 * @returns {HTMLElement}
 */
export function facts(rows) {
  const lines = rows.map(([name, value]) => div("", h("dt", {}, name), h("dd", {}, value)));
  return h("dl", { className: "facts" }, ...lines);
}

/**
 * @param {[label: string, count: number, text: string][]} rows
 * @returns {HTMLElement} a bar for each row, as long as its count
 */
export function bars(rows) {
  const most = Math.max(1, ...rows.map(([, count]) => count));
  const cells = rows.flatMap(([label, count, text]) => {
    const bar = div("bar");
    bar.style.width = `${(100 * count) / most}%`;
    return [h("span", {}, label), div("", bar), h("span", { className: "number" }, text)];
  });
  return div("bars", ...cells);
}

/**
 * @param {number[]} counts of the pairs that scored 0, ½, 1, 1½ and 2 points
 * @returns {HTMLElement}
 */
export function pentanomial(counts) {
  const labels = ["Both lost", "Loss, draw", "Level", "Win, draw", "Both won"];
  return bars(counts.map((count, index) => [labels[index], count, String(count)]));
}
