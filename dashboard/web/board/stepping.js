// Going through a game's moves, by button, by key, or by a click on one.

/** @import { Moves } from "../types.js" */
/** @import { Board } from "./board.js" */

import { button, div, h } from "../dom.js";
import { numbered } from "./fen.js";
import { themeChoice } from "./theme.js";

/** @typedef {{ first(): void, back(): void, forth(): void, last(): void }} Ways */

/** @type {[way: keyof Ways, key: string, label: string, sign: string][]} */
const STEPS = [
  ["first", "Home", "First position", "«"],
  ["back", "ArrowLeft", "Previous move", "‹"],
  ["forth", "ArrowRight", "Next move", "›"],
  ["last", "End", "Last position", "»"],
];

/**
 * @param {Moves} game
 * @param {number} ply from 1
 * @param {boolean} [followsOn]
 * @returns {string} such as `12… Nf6`
 */
export function moveName({ start, moves }, ply, followsOn) {
  return ply > 0 ? numbered(moves[ply - 2]?.fen ?? start, moves[ply - 1].san, followsOn) : "Start";
}

/**
 * @param {Board} board
 * @param {Ways} ways
 * @returns {HTMLElement} the buttons that stand under a board
 */
export function boardTools(board, ways) {
  const steps = STEPS.map(([way, , ariaLabel, sign]) =>
    h("button", { type: "button", ariaLabel, onclick: () => ways[way]() }, sign),
  );
  const flip = button("Flip", () => board.face(board.facing() === "white" ? "black" : "white"));
  return div("row apart", div("segments stepping", ...steps), div("row", flip, themeChoice()));
}

/**
 * @param {Ways} ways
 * @returns {(event: KeyboardEvent) => void} it leaves alone the keys that a control needs
 */
export function steerByKeys(ways) {
  return (event) => {
    const step = STEPS.find(([, key]) => key === event.key);
    const isTaken =
      event.target instanceof Element &&
      event.target.closest("input, select, textarea, dialog, .plot");
    if (step && !isTaken && !event.altKey && !event.metaKey) {
      event.preventDefault();
      ways[step[0]]();
    }
  };
}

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
 * A game without variations.
 * @param {(ply: number) => void} onPly
 * @returns {{ element: HTMLElement, ways: Ways, show: (game: Moves, ply: number) => void }}
 */
export function moveList(onPly) {
  const element = div("moves");
  /** @type {HTMLElement[]} */
  let buttons = [];
  let shown = 0;
  /** @type {(ply: number) => void} */
  const go = (ply) => {
    shown = Math.max(0, Math.min(ply, buttons.length));
    markCurrent(element, buttons[shown - 1]);
    onPly(shown);
  };
  return {
    element,
    ways: {
      first: () => go(0),
      back: () => go(shown - 1),
      forth: () => go(shown + 1),
      last: () => go(buttons.length),
    },
    show(game, ply) {
      buttons = game.moves.map(({ opening }, index) =>
        moveButton(moveName(game, index + 1, index > 0), opening ? "opening" : "", () =>
          go(index + 1),
        ),
      );
      element.replaceChildren(...buttons);
      go(ply);
    },
  };
}
