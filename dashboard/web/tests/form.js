// The form that adds a test.

/** @import { Choice } from "../parts/forms.js" */
/** @import { Fields } from "./draft.js" */
/** @import { Test } from "./types.js" */

import { send } from "../api.js";
import { div, h } from "../dom.js";
import { card } from "../parts/card.js";
import { countInput, field, form, select } from "../parts/forms.js";
import { requestOf } from "./draft.js";
import { fileChoice } from "./file-choice.js";

/** @type {Choice[]} */
const KINDS = [
  ["match", "Match or SPRT"],
  ["tune", "SPSA tune"],
  ["gauntlet", "Gauntlet"],
  ["round_robin", "Round robin"],
];
/** @type {Choice[]} */
const SYZYGY = [0, 3, 4, 5, 6, 7].map((pieces) => [pieces, pieces ? `${pieces} pieces` : "None"]);
const ABOUT =
  "A player is git:NAME@REF or uci:NAME, by the name that workers have for it, " +
  "or champion, gen:N or builtin.";

/** @returns {{ element: HTMLElement, offerFiles: (tests: Test[]) => void, fill: (fields: Fields) => void }} */
export function testForm() {
  /** @type {[element: HTMLElement, isNeeded: (fields: Fields) => boolean][]} */
  const optional = [];
  /** @type {(isNeeded: (fields: Fields) => boolean, element: HTMLElement) => HTMLElement} */
  const when = (isNeeded, element) => {
    optional.push([element, isNeeded]);
    return element;
  };
  /** @type {(fields: Fields) => boolean} */
  const isMatch = ({ kind }) => kind === "match";
  /** @type {(fields: Fields) => boolean} */
  const isTune = ({ kind }) => kind === "tune";
  /** @type {(fields: Fields) => boolean} */
  const hasSprt = (fields) => isMatch(fields) && fields.rule === "sprt";

  const book = fileChoice("book", "book", "Book", "The run's openings");
  const nets = [
    fileChoice("first_net", "net", "The player's net", "Its own"),
    fileChoice("second_net", "net", "The opponent's net", "Its own"),
  ];
  const players = div(
    "row",
    field("Kind", select("kind", KINDS)),
    when(
      (its) => isMatch(its) || isTune(its),
      growing("Player", text("first", "git:mine@dev", true)),
    ),
    when(isMatch, growing("Against", text("second", "git:mine@main", true))),
    growing("UCI options", text("options", "Threads=1 Hash=16")),
  );
  const lists = [
    when(
      (its) => !isMatch(its) && !isTune(its),
      field(
        "A player on each line, with its rating if that is known",
        lines("players", "git:mine@main\nuci:stash=3350"),
      ),
    ),
    when(isTune, field("Parameters", lines("params", "RfpMargin, int, 80, 20, 150, 6, 0.002"))),
  ];
  const rule = div(
    "row",
    field(
      "Limit",
      select("limit", [
        ["clock", "Clock"],
        ["nodes", "Nodes"],
      ]),
    ),
    when(({ limit }) => limit === "clock", short("Time control", text("tc", "", true, "8+0.08"))),
    when(({ limit }) => limit === "nodes", field("Nodes a move", countInput("nodes", 1, 5000))),
    when(
      isMatch,
      field(
        "Rule",
        select("rule", [
          ["sprt", "SPRT"],
          ["pairs", "Fixed pairs"],
        ]),
      ),
    ),
    when((its) => !hasSprt(its), field("Pairs", countInput("pairs", 1, 1000))),
    when(hasSprt, short("Bounds", text("bounds", "", true, "0, 5"))),
    when(
      hasSprt,
      field(
        "Elo",
        select("model", [
          ["normalized", "Normalised"],
          ["logistic", "Logistic"],
        ]),
      ),
    ),
    when(hasSprt, short("If it passes, then", text("then_tc", "40+0.4"))),
    book.element,
    growing("Note", text("note", "")),
  );
  const more = div(
    "row",
    when(isMatch, growing("The player's own options", text("first_options", ""))),
    when(isMatch, growing("The opponent's own options", text("second_options", ""))),
    when((its) => isMatch(its) || isTune(its), nets[0].element),
    when(isMatch, nets[1].element),
    when(isMatch, short("The opponent's limit", text("second_limit", "the same"))),
    when(hasSprt, field("α", errorRate("alpha"))),
    when(hasSprt, field("β", errorRate("beta"))),
    when(hasSprt, short("Later bounds", text("then_bounds", "the same"))),
    short("Win score (cp)", text("win_score", "the run's")),
    short("Draw plies", text("draw_plies", "the run's")),
    field("Syzygy", select("syzygy", SYZYGY)),
    field("Time margin (ms)", countInput("margin", 0, 0)),
    field("Priority", countInput("priority", -1000, 0)),
    field("Share", countInput("share", 1, 100)),
    h(
      "label",
      { className: "tick" },
      h("input", { type: "checkbox", name: "adjudicate", checked: true }),
      "Adjudicate by scores",
    ),
  );
  const all = div(
    "stack",
    players,
    ...lists,
    rule,
    h("details", {}, h("summary", {}, "More"), more),
  );

  /** @type {() => (HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement)[]} */
  const controls = () => [...all.querySelectorAll(/** @type {"input"} */ ("[name]"))];
  /** @type {() => Fields} */
  const read = () =>
    Object.fromEntries(controls().map((each) => [each.name, isUnticked(each) ? "" : each.value]));
  const showNeeded = () => {
    const fields = read();
    for (const [element, isNeeded] of optional) {
      element.hidden = !isNeeded(fields);
      element.querySelector("input, select, textarea")?.toggleAttribute("disabled", element.hidden);
    }
  };
  all.onchange = showNeeded;

  const made = form([all], "Add the test", async () => {
    const request = /** @type {{ players: object[] }} */ (requestOf(read()));
    for (const [index, net] of nets.entries()) {
      Object.assign(request.players[index] ?? {}, await net.chosen());
    }
    const chosen = await book.chosen();
    const { id } = await send("POST", "tests", { ...request, ...chosen });
    location.hash = `#/tests/${id}`;
    return `Test ${id} is added.`;
  });
  made.classList.add("new-test");

  showNeeded();
  return {
    element: card("Add a test", { about: ABOUT }, made),
    offerFiles(tests) {
      book.offer(tests.map((test) => [test.book, test.book_name]));
      for (const list of nets) {
        list.offer(
          tests.flatMap(({ players }) => players).map((each) => [each.net, each.net_name]),
        );
      }
    },
    fill(fields) {
      for (const control of controls()) {
        if (control instanceof HTMLInputElement && control.type === "checkbox") {
          control.checked = Boolean(fields[control.name]);
        } else if (fields[control.name]) {
          control.value = fields[control.name];
        }
      }
      showNeeded();
    },
  };
}

/**
 * @param {Element} control
 * @returns {boolean}
 */
function isUnticked(control) {
  return control.matches("[type=checkbox]:not(:checked)");
}

/**
 * @param {string} name
 * @param {string} placeholder
 * @param {boolean} [required]
 * @param {string} [value]
 * @returns {HTMLInputElement}
 */
function text(name, placeholder, required = false, value = "") {
  return h("input", { name, placeholder, required, value, spellcheck: false });
}

/**
 * @param {string} name
 * @param {string} placeholder
 * @returns {HTMLTextAreaElement}
 */
function lines(name, placeholder) {
  return h("textarea", { name, placeholder, rows: 4, required: true, spellcheck: false });
}

/**
 * @param {string} name
 * @returns {HTMLInputElement}
 */
function errorRate(name) {
  return h("input", { name, type: "number", step: "any", value: "0.05", required: true });
}

/** @type {typeof field} */
function growing(label, control) {
  const made = field(label, control);
  made.classList.add("grows");
  return made;
}

/** @type {typeof field} */
function short(label, control) {
  const made = field(label, control);
  made.classList.add("short");
  return made;
}
