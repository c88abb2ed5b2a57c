// The fields with which any game begins.

/** @import { Examine } from "./editor.js" */

import { button, div, h } from "../dom.js";
import { field, select } from "../parts/forms.js";
import { openEditor } from "./editor.js";
import { START } from "./fen.js";

/**
 * @typedef {object} Challenge
 * @property {string | null} colour
 * @property {string} start
 * @property {{ base_millis: number, increment_millis: number } | null} time_control
 */

/** Each has minutes, and an increment in seconds. */
const TIME_CONTROLS = ["1+0", "3+0", "3+2", "5+3", "10+0", "15+10", "30+20", "90+30"];

/**
 * @param {Examine} examine
 * @returns {{ elements: HTMLElement[], chosen: () => Challenge }}
 */
export function challengeFields(examine) {
  const colour = select("colour", [
    ["white", "White"],
    ["black", "Black"],
    ["", "Either"],
  ]);
  const start = h("input", {
    name: "start",
    placeholder: "The usual position",
    spellcheck: false,
    autocapitalize: "off",
    autocomplete: "off",
  });
  const edit = button("Board editor", async () => {
    const given = await examine(start.value).catch(() => ({ fen: START }));
    openEditor(given.fen, examine, (fen) => {
      start.value = fen;
    });
  });
  const clock = select("clock", [["", "None"], ...TIME_CONTROLS.map(clockChoice)]);
  const position = div("row wide grows", field("Start from a FEN", start), edit);
  return {
    elements: [field("Your side", colour), field("Clock", clock), position],
    chosen() {
      const [minutes, seconds] = clock.value.split("+").map(Number);
      const timed = { base_millis: 60_000 * minutes, increment_millis: 1000 * seconds };
      return {
        colour: colour.value || null,
        start: start.value,
        time_control: clock.value ? timed : null,
      };
    },
  };
}

/**
 * @param {string} control
 * @returns {[string, string]}
 */
function clockChoice(control) {
  return [control, `${control.replace("+", " min + ")} s`];
}
