// An analysis as a list: the main line in columns, and variations and comments between its rows.

/** @import { Node, Tree } from "./tree.js" */

import { numbered } from "../board/fen.js";
import { inColumns, markCurrent, moveButton } from "../board/move-list.js";
import { div, h } from "../dom.js";
import { signsOf } from "./pgn.js";
import { lineFrom } from "./tree.js";

/**
 * @param {(node: Node) => void} go
 * @returns {{ element: HTMLElement, show: (tree: Tree) => void }}
 */
export function variationList(go) {
  const element = div("moves");
  return {
    element,
    show({ root, current }) {
      /** @type {HTMLElement | undefined} */
      let marked;
      /** @type {(node: Node, text: string) => HTMLElement} */
      const moveOf = (node, text) => {
        const made = moveButton(text + signsOf(node), node.judgement?.class ?? "", () => go(node));
        marked = node === current ? made : marked;
        return made;
      };
      /** @type {(entry: ReturnType<typeof lineFrom>[number]) => HTMLElement[]} */
      const asidesOf = ({ node, alternatives }) => [
        ...shown(node.comment),
        ...alternatives.map(variation),
      ];
      /** @type {(first: Node) => HTMLElement} */
      const variation = (first) => {
        let followsOn = false;
        const parts = lineFrom(first).flatMap((entry) => {
          const { node } = entry;
          const text = numbered(node.parent?.fen ?? "", node.step?.san ?? "", followsOn);
          const asides = asidesOf(entry);
          followsOn = asides.length === 0;
          return [...shown(node.introduction), moveOf(node, text), ...asides];
        });
        return div("variation", ...parts);
      };
      const entries = lineFrom(root.children[0]).map((entry) => ({
        before: entry.node.parent?.fen ?? "",
        move: moveOf(entry.node, entry.node.step?.san ?? ""),
        asides: [...shown(entry.node.introduction), ...asidesOf(entry)],
      }));
      element.replaceChildren(...shown(root.comment), ...inColumns(entries));
      markCurrent(element, marked);
    },
  };
}

/**
 * @param {string | undefined} comment
 * @returns {HTMLElement[]} without the commands, such as `[%clk 0:03:00]`, that are for programs
 */
function shown(comment) {
  const text = comment?.replace(/\[%[^\]]*\]/g, "").trim();
  return text ? [h("span", { className: "comment" }, text)] : [];
}
