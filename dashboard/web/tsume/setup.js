// Pasting a problem, or setting it up by hand.

/** @import { Board } from "../board/board.js" */

import { send } from "../api.js";
import { letEdit } from "../board/editing.js";
import { button, div, h } from "../dom.js";
import { capitalised } from "../format.js";
import { card } from "../parts/card.js";
import { field, form, tick } from "../parts/forms.js";
import { load, save } from "../storage.js";
import { readSfen, SET, withRestToGote, writeSfen } from "./sfen.js";

/** This is a mate in three that every beginner learns. */
const EXAMPLE = "3sks3/9/4S4/9/1+B7/9/9/9/9 b S2rb4g4n4l18p 1";

/**
 * @param {Board} board
 * @param {(sfen: string) => void} onChange it is called at once, too
 * @returns {{ paste: HTMLElement, edit: HTMLElement }}
 */
export function setUp(board, onChange) {
  let problem = readSfen(EXAMPLE);
  let hasRest = true;
  const text = h("input", {
    name: "sfen",
    required: true,
    spellcheck: false,
    autocapitalize: "off",
  });
  const counts = Object.entries(SET).map(([kind, total]) => {
    const letter = kind.toUpperCase();
    const input = h("input", {
      name: `hand-${letter}`,
      type: "number",
      min: "0",
      max: String(total),
    });
    input.oninput = () => {
      problem.hands[letter] = Math.max(0, Math.min(Math.round(input.valueAsNumber) || 0, total));
      update();
    };
    return { letter, input, element: field(capitalised(board.look.names[kind]), input) };
  });
  const update = () => {
    problem = hasRest ? withRestToGote(problem) : problem;
    text.value = writeSfen(problem);
    save("tsume", text.value);
    onChange(text.value);
  };
  const { palette, letGo } = letEdit(board, () => problem.pieces, update);
  const rest = tick("rest", "Gote holds all the other pieces", true, (isTicked) => {
    hasRest = isTicked;
    const own = Object.entries(problem.hands).filter(([letter]) => !(letter in SET));
    problem.hands = Object.fromEntries(own);
    update();
  });
  /** @type {(sfen: string) => void} */
  const open = (sfen) => {
    problem = readSfen(sfen);
    hasRest = writeSfen(withRestToGote(problem)) === writeSfen(problem);
    rest.querySelectorAll("input")[0].checked = hasRest;
    for (const { letter, input } of counts) {
      input.valueAsNumber = problem.hands[letter] ?? 0;
    }
    letGo();
    update();
  };
  open(load("tsume") ?? EXAMPLE);

  const paste = form([field("SFEN, or a USI position command", text)], "Load", async () => {
    open((await send("POST", "club/tsume/position", { sfen: text.value })).sfen);
  });
  paste.classList.add("grows");
  const empty = writeSfen(withRestToGote(readSfen(board.look.start)));
  const tools = [button("Clear", () => open(empty)), button("Example", () => open(EXAMPLE))];
  const hand = h(
    "fieldset",
    {},
    h("legend", {}, "In Sente's hand"),
    div("hand", ...counts.map(({ element }) => element)),
  );
  const about = "Choose a piece, and click the squares. Sente attacks.";
  return {
    paste,
    edit: card("Set up", { about, tools: [div("row compact", ...tools)] }, palette, hand, rest),
  };
}
