// Typing a move.

/** @import { Step } from "../types.js" */

import { h } from "../dom.js";
import { toast } from "../parts/messages.js";

/**
 * @param {() => Step[]} legal
 * @param {(step: Step) => void} onMove
 * @returns {HTMLElement}
 */
export function moveEntry(legal, onMove) {
  const input = h("input", {
    name: "move",
    className: "move-entry",
    placeholder: "Type a move",
    ariaLabel: "Type a move, and press Enter",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    enterKeyHint: "go",
  });
  input.onkeydown = ({ key }) => {
    const text = input.value.trim();
    if (key !== "Enter" || !text) {
      return;
    }
    const [step, ...others] = meant(text, legal());
    if (step && others.length === 0) {
      input.value = "";
      onMove(step);
    } else {
      input.select();
      toast(complaint(text, legal()));
    }
  };
  return input;
}

/**
 * @param {string} text in SAN or in coordinates
 * @param {Step[]} legal
 * @returns {Step[]} those that it fits best
 */
function meant(text, legal) {
  /** @type {(move: string) => string} */
  const bare = (move) =>
    move.replace(/^0-?0(-?0)?/, (zeros) => zeros.replaceAll("0", "O")).replace(/[-x+#=!?\s]/g, "");
  const typed = bare(text);
  const small = typed.toLowerCase();
  /** @type {((step: Step) => boolean)[]} */
  const tests = [
    ({ san, uci }) => bare(san) === typed || uci === small,
    ({ san }) => bare(san).toLowerCase() === small,
    // It lacks the piece to promote to, or does not say which of two pieces moves.
    ({ san, uci }) =>
      uci.slice(0, -1) === small ||
      [san.replace(/=./, ""), san.replace(/^([NBRQ])[a-h1-8]+?(?=x?[a-h][1-8])/, "$1")].some(
        (short) => bare(short).toLowerCase() === small,
      ),
  ];
  return tests.map((test) => legal.filter(test)).find((found) => found.length > 0) ?? [];
}

/**
 * @param {string} text
 * @param {Step[]} legal
 * @returns {string}
 */
function complaint(text, legal) {
  const fits = meant(text, legal).map(({ san }) => san);
  if (legal.length === 0) {
    return "You cannot move now.";
  }
  return fits.length > 0
    ? `${text} could be ${fits.join(" or ")}.`
    : `${text} is not a legal move.`;
}
