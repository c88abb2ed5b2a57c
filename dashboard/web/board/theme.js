// The colours of every board, as the reader last chose them.

import { select } from "../parts/forms.js";
import { load, save } from "../storage.js";

/** @type {[string, string][]} */
const THEMES = [
  ["sage", "Sage"],
  ["walnut", "Walnut"],
  ["slate", "Slate"],
  ["plum", "Plum"],
];

const root = document.documentElement;
root.dataset.board = load("theme") ?? THEMES[0][0];

/** @returns {HTMLElement} */
export function themeChoice() {
  const list = select("theme", THEMES, root.dataset.board);
  list.ariaLabel = "Board theme";
  list.onchange = () => {
    root.dataset.board = list.value;
    save("theme", list.value);
  };
  return list;
}
