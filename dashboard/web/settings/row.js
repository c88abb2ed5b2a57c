// One setting in the form, built from its declaration.

/** @import { Declaration } from "../types.js" */

import { button, div, h, remark } from "../dom.js";
import { select } from "../parts/forms.js";

/**
 * @typedef {object} Row
 * @property {Declaration} declaration
 * @property {HTMLElement} element
 * @property {() => string} value
 * @property {() => boolean} isEdited since it was saved
 * @property {() => boolean} isChanged from its default
 */

/**
 * @param {Declaration} declaration
 * @param {boolean} mayEdit
 * @param {() => void} onEdit
 * @returns {Row}
 */
export function settingRow(declaration, mayEdit, onEdit) {
  const { key, meaning, value, default_value, values, choices, applies, fixed } = declaration;
  const control =
    choices.length > 0
      ? select(
          key,
          choices.map((choice) => [choice, choice]),
          value,
        )
      : h("input", { name: key, value, spellcheck: false, autocapitalize: "off" });
  control.id = `setting-${key}`;
  control.disabled = fixed || !mayEdit;
  const current = () => control.value.trim();
  const isEdited = () => current() !== value;
  const isChanged = () => default_value !== null && current() !== default_value;
  const mark = h("span", { className: "badge" });
  const restore = button("Use the default", () => {
    control.value = default_value ?? value;
    edit();
  });
  restore.className = "small";
  const showMark = () => {
    mark.textContent = isEdited() ? "not saved" : "changed";
    mark.hidden = !isEdited() && !isChanged();
    restore.hidden = !isChanged() || control.disabled;
  };
  const edit = () => {
    showMark();
    onEdit();
  };
  control.oninput = edit;
  control.onchange = edit;
  showMark();

  const notes = [
    `Default: ${default_value ?? "random"}.`,
    choices.length > 0 ? "" : `It may be ${values}.`,
    fixed ? "Only a reset changes it." : "",
    applies ? "" : "It has no effect in this run.",
  ];
  const about = div(
    "",
    h("label", { htmlFor: control.id }, h("code", {}, key)),
    mark,
    h("p", {}, meaning),
    remark(notes.join(" ")),
  );
  const element = div("setting", about, div("stack tight", control, restore));
  return { declaration, element, value: current, isEdited, isChanged };
}
