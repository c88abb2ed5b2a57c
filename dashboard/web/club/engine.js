// Choosing a net, and showing what it thinks.

/** @import { Choice } from "../parts/forms.js" */
/** @import { Position } from "../types.js" */

import { get, send } from "../api.js";
import { div, h, remark, setText } from "../dom.js";
import * as format from "../format.js";
import { offer, select, tick } from "../parts/forms.js";
import { load, save } from "../storage.js";

/**
 * @typedef {object} Thinking
 * @property {number} depth
 * @property {number} nodes_per_second
 * @property {{ score: number, uci: string, text: string }[]} lines
 */

const SPEED = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * @param {string} start
 * @returns {Promise<Position>}
 */
export function examine(start) {
  return send("POST", "club/position", { start });
}

/**
 * @param {string} name
 * @param {string} [wanted] it is chosen if it is there
 * @param {...Choice} others they follow the first net
 * @returns {{ list: HTMLSelectElement, ready: Promise<void> }}
 */
export function netChoice(name, wanted, ...others) {
  const list = select(name, []);
  const ready = get("club/nets")
    .catch(() => [{ net: "builtin", label: "Built in" }])
    .then((/** @type {{ net: string, label: string }[]} */ nets) => {
      /** @type {Choice[]} */
      const choices = nets.map(({ net, label }) => [net, label]);
      offer(list, choices.toSpliced(1, 0, ...others), wanted);
    });
  return { list, ready };
}

/**
 * @param {number[]} millis
 * @returns {Choice[]}
 */
export function times(millis) {
  return millis.map((each) => [each, `${each / 1000} s`]);
}

/**
 * @param {number} count how many lines it keeps room for
 * @returns {{ element: HTMLElement, show: (thinking: Thinking | null) => void }}
 */
export function thinkingView(count) {
  const score = h("output", { className: "figure" });
  const effort = remark();
  const rows = Array.from({ length: count }, () => [h("strong", {}), h("span", {})]);
  const lines = div(count > 1 ? "lines" : "lines single", ...rows.flat());
  return {
    element: div("stack tight thinking", div("row apart", score, effort), lines),
    show(thinking) {
      setText(score, format.evaluation(thinking?.lines[0].score ?? null));
      const speed = SPEED.format(thinking?.nodes_per_second ?? 0);
      setText(effort, thinking ? `depth ${thinking.depth} · ${speed} nodes/s` : "");
      rows.forEach(([figure, moves], index) => {
        const line = thinking?.lines[index];
        setText(figure, line ? format.evaluation(line.score) : "");
        setText(moves, line?.text ?? "");
        moves.title = line?.text ?? "";
      });
    },
  };
}

/**
 * @param {HTMLElement} element
 * @param {string} label
 * @param {string} key under which the browser keeps the choice
 * @param {() => void} [onChange]
 * @returns {HTMLElement} a tick that hides `element`
 */
export function hidingTick(element, label, key, onChange) {
  const isHidden = load(key) === true;
  element.hidden = isHidden;
  return tick("hide", label, isHidden, (isTicked) => {
    element.hidden = isTicked;
    save(key, isTicked);
    onChange?.();
  });
}
