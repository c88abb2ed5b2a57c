// Walking through the tree of a search, a node at a time.

/** @import { Step } from "../types.js" */

import { createBoard } from "../board/board.js";
import { sideToMoveOf } from "../board/fen.js";
import { JANGGI } from "../board/janggi.js";
import { markCurrent, moveButton } from "../board/move-list.js";
import { div, h, remark } from "../dom.js";
import * as format from "../format.js";
import { card } from "../parts/card.js";
import { load, save } from "../storage.js";

/** @typedef {Step & { visits: number, prior: number, value: number | null, branches: Branch[] }} Branch */

const HEADINGS = ["Move", "Visits", "Prior", "Value"];

/** @returns {{ card: HTMLElement, show: (fen: string, tree: Branch[]) => void }} */
export function treeBrowser() {
  const board = createBoard(JANGGI);
  const trail = div("moves trail");
  const rows = h("tbody", {});
  const leaf = remark("The search went no further.");
  const headings = HEADINGS.map((text, index) =>
    h("th", { className: index ? "number" : "" }, text),
  );
  const list = div(
    "branches",
    h("table", {}, h("thead", {}, h("tr", {}, ...headings)), rows),
    leaf,
  );
  const about =
    "Behind the engine's last move. Choose a move to go down. A value is for the side that moves, from −1 to 1.";
  const element = card(
    "Search tree",
    { about },
    div("replay", board.element, div("stack", trail, list)),
  );

  /** @type {(fen: string, tree: Branch[], path: Branch[]) => void} */
  const open = (fen, tree, path) => {
    const node = path.at(-1);
    board.show(node?.fen ?? fen, node);
    const crumbs = ["Root", ...path.map(({ san }) => san)].map((text, depth) =>
      moveButton(text, "", () => open(fen, tree, path.slice(0, depth))),
    );
    for (const crumb of crumbs) {
      crumb.tabIndex = 0;
    }
    trail.replaceChildren(...crumbs);
    markCurrent(trail, crumbs.at(-1));
    const branches = node?.branches ?? tree;
    rows.replaceChildren(
      ...branches.map((each) => row(each, () => open(fen, tree, [...path, each]))),
    );
    leaf.hidden = branches.length > 0;
    list.scrollTop = 0;
  };
  /** @type {(fen: string, tree: Branch[]) => void} */
  const show = (fen, tree) => {
    element.hidden = tree.length === 0;
    board.face(sideToMoveOf(fen) === "white" ? "black" : "white");
    open(fen, tree, []);
  };
  const { fen = JANGGI.start, tree = [] } = load("janggiTree") ?? {};
  show(fen, tree);
  return {
    card: element,
    show(fen, tree) {
      show(fen, tree);
      if (!save("janggiTree", { fen, tree })) {
        save("janggiTree", null);
      }
    },
  };
}

/**
 * @param {Branch} branch
 * @param {() => void} onclick
 * @returns {HTMLElement}
 */
function row({ san, visits, prior, value }, onclick) {
  const figures = [
    format.count(visits),
    format.share(prior),
    value?.toFixed(2).replace("-", "−") ?? "",
  ];
  const move = h("button", { type: "button", className: "small", onclick }, san);
  return h(
    "tr",
    {},
    h("td", {}, move),
    ...figures.map((text) => h("td", { className: "number" }, text)),
  );
}
