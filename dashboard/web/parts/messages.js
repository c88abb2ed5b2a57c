// Telling the reader what has been done, and what has failed.

import { byId, h, whenChanged, withCode } from "../dom.js";
import { cause } from "../format.js";

const TOAST_MILLIS = 5000;
let toastTimer = 0;

/**
 * @param {string} message an empty one takes the last away
 * @returns {void}
 */
export function toast(message) {
  const element = byId("toast");
  element.textContent = message;
  element.hidden = !message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    element.hidden = true;
  }, TOAST_MILLIS);
}

/**
 * @param {unknown} failure
 * @returns {void}
 */
export function toastFailure(failure) {
  toast(cause(failure));
}

/**
 * @param {string} text
 * @returns {HTMLElement} a notice that a screen reader announces
 */
export function warning(text) {
  return h("p", { className: "notice", role: "alert" }, text);
}

/**
 * A place for the last failure, which is hidden while there is none.
 * @param {"error" | "notice"} className a line within a card, or a box of its own
 * @returns {{ element: HTMLElement, show: (failure: unknown) => void, clear: () => void }}
 */
export function failureView(className) {
  const element = h("p", { className, role: "alert", hidden: true });
  const write = whenChanged((/** @type {string} */ text) =>
    element.replaceChildren(...withCode(text)),
  );
  return {
    element,
    show(failure) {
      write(cause(failure));
      element.hidden = false;
    },
    clear() {
      element.hidden = true;
    },
  };
}
