// Fields, buttons and dialogs.

/** @import { Child } from "../dom.js" */

import { byId, div, h, withCode } from "../dom.js";
import { capitalised } from "../format.js";

/** @typedef {[value: string | number, label: string]} Choice */

const TOAST_MILLIS = 5000;
let toastTimer = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @returns {HTMLElement}
 */
export function field(label, control) {
  return h("label", { className: "field" }, h("span", {}, label), control);
}

/**
 * @param {string} name
 * @param {Choice[]} choices
 * @param {string | number} [chosen]
 * @returns {HTMLSelectElement}
 */
export function select(name, choices, chosen) {
  const made = h("select", { name });
  offer(made, choices, chosen);
  return made;
}

/**
 * Replaces the choices of `list`, and keeps the reader's.
 * @param {HTMLSelectElement} list
 * @param {Choice[]} choices
 * @param {string | number} [otherwise]
 * @returns {void}
 */
export function offer(list, choices, otherwise) {
  const isOffered = choices.some(([value]) => String(value) === list.value);
  const chosen = isOffered ? list.value : String(otherwise);
  /** @type {(choice: Choice) => Node} */
  const option = ([value, label]) =>
    new Option(label, String(value), false, String(value) === chosen);
  list.replaceChildren(...choices.map(option));
}

/**
 * Buttons of which one is pressed, at first the first.
 * @template {string} Value
 * @param {string} label
 * @param {[Value, string][]} choices
 * @param {(value: Value) => void} onChoice
 * @returns {HTMLElement}
 */
export function segments(label, choices, onChoice) {
  const buttons = choices.map(([value, text], index) => {
    const button = h("button", { type: "button", ariaPressed: String(index === 0) }, text);
    button.onclick = () => {
      for (const each of buttons) {
        each.ariaPressed = String(each === button);
      }
      onChoice(value);
    };
    return button;
  });
  return h("div", { className: "segments", role: "group", ariaLabel: label }, ...buttons);
}

/**
 * A form that runs `act` once at a time, and then shows its message or its error.
 * @param {Child[]} fields
 * @param {Child} label of its button
 * @param {() => Promise<string | undefined>} act
 * @returns {HTMLFormElement}
 */
export function form(fields, label, act) {
  const error = h("p", { className: "error", role: "alert", hidden: true });
  const made = h(
    "form",
    { className: "row" },
    ...fields,
    h("button", { className: "primary" }, label),
    error,
  );
  made.onsubmit = async (event) => {
    event.preventDefault();
    if (made.ariaBusy !== "true") {
      [made.ariaBusy, error.hidden] = ["true", true];
      await act().then(toast, (failure) => {
        error.replaceChildren(...withCode(`${capitalised(failure.message)}.`));
        error.hidden = false;
      });
      made.ariaBusy = "false";
    }
  };
  return made;
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} verb
 * @returns {Promise<boolean>} whether the reader agrees
 */
export function confirm(question, consequence, verb) {
  const cancel = h("button", { type: "button", autofocus: true }, "Cancel");
  const agree = h("button", { type: "button", className: "danger" }, verb);
  const body = div(
    "stack",
    h("h2", {}, question),
    h("p", {}, consequence),
    div("row end", cancel, agree),
  );
  const dialog = document.body.appendChild(h("dialog", { ariaLabel: question }, body));
  cancel.onclick = () => dialog.close();
  agree.onclick = () => dialog.close(verb);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === verb);
    };
  });
}

/**
 * @param {string | undefined} message
 * @returns {void}
 */
export function toast(message) {
  const element = byId("toast");
  [element.textContent, element.hidden] = [message ?? "", !message];
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    element.hidden = true;
  }, TOAST_MILLIS);
}
