// Dialogs, and handing text to the reader, which may need one.

/** @import { Child } from "../dom.js" */

import { button, div, h, withCode } from "../dom.js";
import { toast } from "./messages.js";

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
 * @param {string} title
 * @param {...string} paragraphs in which `backticks` mark code
 * @returns {void}
 */
export function explain(title, ...paragraphs) {
  const close = button("Close", () => opened.close());
  const texts = paragraphs.map((text) => h("p", {}, ...withCode(text)));
  const opened = dialog(title, ...texts, div("row end", close));
}

/**
 * @param {string} text
 * @param {string} name of the file
 * @returns {void}
 */
export function download(text, name) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
