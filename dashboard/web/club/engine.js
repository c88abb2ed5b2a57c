// Choosing a net, and showing what it thinks.

/** @import { Choice } from "../parts/forms.js" */
/** @import { Position, Step } from "../types.js" */

import { get, send } from "../api.js";
import { numbered } from "../board/fen.js";
import { moveButton } from "../board/move-list.js";
import { div, h, remark, setText, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { offer, select, tick } from "../parts/forms.js";
import { load, save } from "../storage.js";

/**
 * @typedef {object} Thinking
 * @property {number} depth
 * @property {number} nodes_per_second
 * @property {{ score: number, uci: string, text: string, steps: Step[] }[]} lines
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
    .catch(() => [{ net: "builtin-large", label: "Built in, large" }])
    .then((/** @type {{ net: string, label: string }[]} */ nets) => {
      /** @type {Choice[]} */
      const choices = nets.map(({ net, label }) => [net, label]);
      offer(list, choices.toSpliced(1, 0, ...others), wanted);
    });
  return { list, ready };
}

/**
 * @param {(steps: Step[]) => void} [onPick] with it, a click on a move of a line gives the moves up to there
 * @returns {{ element: HTMLElement, show: (thinking: Thinking | null, count: number) => void }} it keeps room for `count` lines
 */
export function thinkingView(onPick) {
  const score = h("output", { className: "figure", ariaLive: "off" });
  const effort = remark();
  const lines = div(onPick ? "lines" : "lines single");
  /** @type {(line: Thinking["lines"][number]) => (Node | string)[]} */
  const movesOf = ({ text, steps }) =>
    steps.map(({ san }, index) => {
      const name =
        index > 0 ? numbered(steps[index - 1].fen, san, true) : text.split(" ", 2).join(" ");
      const move = moveButton(name, "", () => onPick?.(steps.slice(0, index + 1)));
      move.tabIndex = index > 0 ? -1 : 0;
      return move;
    });
  const showLines = whenChanged(
    (/** @type {Thinking["lines"]} */ all, /** @type {number} */ count) => {
      const rows = Array.from({ length: count }, (_, index) => all[index]).flatMap((line) => [
        h("strong", {}, line ? format.evaluation(line.score) : ""),
        h(
          "span",
          { title: line?.text ?? "" },
          ...(line && onPick ? movesOf(line) : [line?.text ?? ""]),
        ),
      ]);
      lines.replaceChildren(...rows);
    },
  );
  return {
    element: div("stack tight thinking", div("row apart", score, effort), lines),
    show(thinking, count) {
      setText(score, format.evaluation(thinking?.lines[0].score ?? null));
      const speed = SPEED.format(thinking?.nodes_per_second ?? 0);
      setText(
        effort,
        thinking ? `pawns for White · depth ${thinking.depth} · ${speed} nodes/s` : "",
      );
      showLines(thinking?.lines ?? [], count);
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
