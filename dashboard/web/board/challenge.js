// The fields with which any game begins.

/** @import { Examine } from "./editor.js" */

import { button, div, h } from "../dom.js";
import { field, select } from "../parts/forms.js";
import { openEditor } from "./editor.js";
import { START } from "./fen.js";

/**
 * @param {Examine} examine
 * @returns {{ colour: HTMLElement, start: HTMLElement, chosen: () => { colour: string | null, start: string } }}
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
  return {
    colour: field("Your side", colour),
    start: div("row wide grows", field("Start from a FEN", start), edit),
    chosen: () => ({ colour: colour.value || null, start: start.value }),
  };
}
