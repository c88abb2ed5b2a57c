// A run's settings, in their sections.

import { get, send } from "../api.js";
import { div, h } from "../dom.js";
import * as format from "../format.js";
import { card, facts } from "./card.js";
import { field, form } from "./forms.js";

/** @typedef {Record<string, string>} Settings */

/**
 * @param {Settings} settings
 * @returns {HTMLElement}
 */
export function settingsList(settings) {
  return inSections(settings, (rows) => facts(rows.map(([, name, value]) => [name, value])));
}

/**
 * Only what the reader has edited is sent.
 * @param {string} run
 * @returns {HTMLElement}
 */
export function settingsEditor(run) {
  const fields = div("wide");
  /** @type {(settings: Settings) => void} */
  const show = (settings) => {
    // These are fixed, or have a control of their own.
    const { start, seed, learner, ...editable } = settings;
    /** @type {(row: [string, string, string]) => HTMLElement} */
    const input = ([key, name, value]) =>
      field(name, h("input", { name: key, defaultValue: value, required: true }));
    fields.replaceChildren(inSections(editable, (rows) => div("settings", ...rows.map(input))));
  };
  const editor = form([fields], "Save settings", async () => {
    const edited = [...fields.querySelectorAll("input")].filter(
      (input) => input.value !== input.defaultValue,
    );
    show(
      await send(
        "PATCH",
        `runs/${run}/settings`,
        Object.fromEntries(edited.map(({ name, value }) => [name, value])),
      ),
    );
    return `${format.count(edited.length, "setting")} changed.`;
  });
  get(`runs/${run}/settings`).then(show, (failure) => fields.append(format.cause(failure)));
  const about =
    "They take effect at once, and are kept with the run. docs/settings.md explains each.";
  return card("Settings", { about }, editor);
}

/**
 * @param {Settings} settings
 * @param {(rows: [key: string, name: string, value: string][]) => HTMLElement} body
 * @returns {HTMLElement}
 */
function inSections(settings, body) {
  /** @type {Map<string, [string, string, string][]>} */
  const sections = new Map();
  for (const [key, value] of Object.entries(settings)) {
    const [name, section = "run"] = key.split(".").reverse();
    // A 32-bit float shows noise from its eighth digit on.
    const tidy = /^-?\d+\.\d+$/.test(value) ? String(Number(Number(value).toPrecision(7))) : value;
    sections.set(section, [...(sections.get(section) ?? []), [key, name, tidy]]);
  }
  const boxes = [...sections].map(([section, rows]) =>
    h("fieldset", {}, h("legend", {}, section), body(rows)),
  );
  return div("sections", ...boxes);
}
