// A game's moves in two columns.

/** @import { Moves } from "../types.js" */
/** @import { Board } from "./board.js" */
/** @import { Ways } from "./stepping.js" */

import { div, h } from "../dom.js";
import { moveNumber, sideToMoveOf } from "./fen.js";
import { announce, spokenMove } from "./speech.js";

/**
 * @typedef {object} Entry
 * @property {string} before the position before the move
 * @property {HTMLElement} move
 * @property {HTMLElement[]} [asides] the comment and the variations, which take whole rows after it
 */

/**
 * @typedef {object} MoveList
 * @property {HTMLElement} element
 * @property {Ways} ways
 * @property {(ply: number) => void} go
 * @property {(game: Moves, ply: number, labelOf?: (ply: number) => [sign: string, className: string]) => void} show
 */

/**
 * @param {string} text
 * @param {string} className
 * @param {() => void} onclick
 * @returns {HTMLElement}
 */
export function moveButton(text, className, onclick) {
  return h("button", { type: "button", className, tabIndex: -1, onclick }, text);
}

/**
 * @param {HTMLElement} list
 * @param {HTMLElement | undefined} move
 * @returns {void}
 */
export function markCurrent(list, move) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  move?.setAttribute("aria-current", "step");
  list.scrollTop = (move?.offsetTop ?? 0) - list.clientHeight / 2;
}

/**
 * @param {Entry[]} entries
 * @returns {HTMLElement[]} the cells of a grid with three columns: a number, and each side's move
 */
export function inColumns(entries) {
  return entries.flatMap(({ before, move, asides = [] }, index) => {
    const isSecond = sideToMoveOf(before) === "black";
    const isRowOpen = isSecond && index > 0 && !entries[index - 1].asides?.length;
    const number = h("span", { className: "move-number" }, String(moveNumber(before)));
    const gap = isSecond ? [h("span", { className: "gap" }, "…")] : [];
    return [...(isRowOpen ? [] : [number, ...gap]), move, ...asides];
  });
}

/**
 * A game without variations. Each move that it goes to is announced.
 * @param {Board} board
 * @param {(ply: number) => void} onPly
 * @param {typeof inColumns} [arrange]
 * @returns {MoveList}
 */
export function moveList(board, onPly, arrange = inColumns) {
  const element = div("moves");
  /** @type {Entry[]} */
  let entries = [];
  /** @type {Moves["moves"]} */
  let steps = [];
  let shown = 0;
  /** @type {(ply: number) => void} */
  const go = (ply) => {
    shown = Math.max(0, Math.min(ply, entries.length));
    markCurrent(element, entries[shown - 1]?.move);
    announce(spokenMove(board, entries[shown - 1]?.before, steps[shown - 1]));
    onPly(shown);
  };
  return {
    element,
    go,
    ways: {
      first: () => go(0),
      back: () => go(shown - 1),
      forth: () => go(shown + 1),
      last: () => go(entries.length),
    },
    show({ start, moves }, ply, labelOf) {
      steps = moves;
      entries = moves.map(({ san, opening }, index) => {
        const [sign, className] = labelOf?.(index + 1) ?? ["", opening ? "opening" : ""];
        const move = moveButton(san + sign, className, () => go(index + 1));
        return { before: moves[index - 1]?.fen ?? start, move };
      });
      element.replaceChildren(...arrange(entries));
      go(ply);
    },
  };
}
