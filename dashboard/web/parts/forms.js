// Fields, buttons and dialogs.

/** @import { Child } from "../dom.js" */

import { button, byId, div, h, withCode } from "../dom.js";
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
  const isOffered = list.length > 0 && choices.some(([value]) => String(value) === list.value);
  const chosen = isOffered ? list.value : String(otherwise);
  /** @type {(choice: Choice) => Node} */
  const option = ([value, label]) =>
    new Option(label, String(value), false, String(value) === chosen);
  list.replaceChildren(...choices.map(option));
}

/**
 * @param {string} name
 * @param {string} label
 * @param {boolean} checked
 * @param {(isTicked: boolean) => void} onChange
 * @returns {HTMLElement}
 */
export function tick(name, label, checked, onChange) {
  const box = h("input", { type: "checkbox", name, checked });
  box.onchange = () => onChange(box.checked);
  return h("label", { className: "tick" }, box, label);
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
    const made = button(text, () => {
      for (const each of buttons) {
        each.ariaPressed = String(each === made);
      }
      onChoice(value);
    });
    made.ariaPressed = String(index === 0);
    return made;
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
  const opened = dialog(question, h("p", {}, consequence), div("row end", cancel, agree));
  cancel.onclick = () => opened.close();
  agree.onclick = () => opened.close(verb);
  return new Promise((resolve) => {
    opened.addEventListener("close", () => resolve(opened.returnValue === verb));
  });
}

/**
 * @param {string} title
 * @param {...Child} children
 * @returns {HTMLDialogElement} it is open, and goes away when it is closed
 */
export function dialog(title, ...children) {
  const made = h("dialog", { ariaLabel: title }, div("stack", h("h2", {}, title), ...children));
  made.onclose = () => made.remove();
  document.body.appendChild(made).showModal();
  return made;
}

/**
 * @param {string} text
 * @param {string} what such as "The PGN"
 * @returns {Promise<void>}
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page that comes over plain HTTP from another machine has no clipboard but this.
    const area = h("textarea", { className: "unseen fixed", value: text, readOnly: true });
    document.body.appendChild(area).select();
    const isCopied = document.execCommand("copy");
    area.remove();
    if (!isCopied) {
      const shown = dialog(
        "Copy it from here",
        h("pre", {}, text),
        button("Close", () => shown.close()),
      );
      return;
    }
  }
  toast(`${what} is copied.`);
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
