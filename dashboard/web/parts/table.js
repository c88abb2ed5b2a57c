// A table that can change twice a second under the reader's hands, and shows a long list in parts.

import { div, h, setText } from "../dom.js";
import * as format from "../format.js";

/**
 * A cell's text, which may be a link or carry a class.
 * @typedef {string | { text: string, href?: string, className?: string }} Cell
 */

/**
 * @template Row
 * @typedef {[title: string, className: string, cell: (row: Row) => Cell]} Column
 */

const ROWS_AT_ONCE = 50;

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {string} whenEmpty
 * @returns {{ element: HTMLElement, show: (rows: Row[]) => void }}
 */
export function table(columns, whenEmpty) {
  const titles = columns.map(([title, className]) => h("th", { className, scope: "col" }, title));
  const body = h("tbody", {});
  const grid = h("table", {}, h("thead", {}, h("tr", {}, ...titles)), body);
  const scrolls = h("div", { className: "scrolls", tabIndex: 0 }, grid);
  const empty = h("p", { className: "empty" }, whenEmpty);
  const more = h("button", { type: "button", hidden: true });
  let limit = ROWS_AT_ONCE;

  /**
   * @param {Row[]} rows
   * @returns {void}
   */
  function show(rows) {
    const shown = rows.slice(0, limit);
    while (body.rows.length > shown.length) {
      body.deleteRow(-1);
    }
    shown.forEach((row, index) => {
      const line = body.rows[index] ?? body.insertRow();
      columns.forEach(([, className, cell], place) => {
        fill(line.cells[place] ?? line.insertCell(), className, cell(row));
      });
    });
    scrolls.hidden = rows.length === 0;
    empty.hidden = rows.length > 0;
    more.hidden = rows.length <= limit;
    setText(more, `Show more (${format.count(rows.length - limit)} left)`);
    more.onclick = () => {
      limit *= 4;
      show(rows);
    };
  }
  return { element: div("stack", scrolls, empty, more), show };
}

/**
 * @param {HTMLTableCellElement} at
 * @param {string} columnClass
 * @param {Cell} cell
 * @returns {void}
 */
function fill(at, columnClass, cell) {
  const { text, href = "", className = "" } = typeof cell === "string" ? { text: cell } : cell;
  at.className = `${columnClass} ${className}`;
  if (at.textContent !== text || (at.querySelector("a")?.getAttribute("href") ?? "") !== href) {
    at.replaceChildren(href ? h("a", { href }, text) : text);
  }
}
