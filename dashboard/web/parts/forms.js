// Forms and their fields.

/** @import { Child } from "../dom.js" */

import { button, h } from "../dom.js";
import { failureView, toast } from "./messages.js";

/** @typedef {[value: string | number, label: string]} Choice */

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
 * @param {number[]} millis
 * @returns {Choice[]} each is shown in seconds
 */
export function times(millis) {
  return millis.map((each) => [each, `${each / 1000} s`]);
}

/** @returns {HTMLSelectElement} the seconds that the mate solver may take */
export function solverSeconds() {
  return select(
    "seconds",
    [1, 5, 20].map((each) => [each, `${each} s`]),
    5,
  );
}

/**
 * @param {string} name
 * @param {number} least
 * @param {number} value
 * @returns {HTMLInputElement} for a whole number, which must be given
 */
export function countInput(name, least, value) {
  return h("input", {
    name,
    type: "number",
    min: String(least),
    value: String(value),
    required: true,
  });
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
 * @param {() => Promise<string | void>} act
 * @returns {HTMLFormElement}
 */
export function form(fields, label, act) {
  const error = failureView("error");
  const made = h(
    "form",
    { className: "row" },
    ...fields,
    h("button", { className: "primary" }, label),
    error.element,
  );
  made.onsubmit = async (event) => {
    event.preventDefault();
    if (made.ariaBusy !== "true") {
      made.ariaBusy = "true";
      error.clear();
      await act().then((message) => toast(message || ""), error.show);
      made.ariaBusy = "false";
    }
  };
  return made;
}
