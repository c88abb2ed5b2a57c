// The settings that a generation had, in their sections.

import { div, h } from "../dom.js";
import { facts } from "./card.js";

/** @typedef {Record<string, string>} Settings */

/**
 * @param {Settings} settings
 * @returns {HTMLElement}
 */
export function settingsList(settings) {
  /** @type {Map<string, [string, string][]>} */
  const sections = new Map();
  for (const [key, value] of Object.entries(settings)) {
    const [name, section = "run"] = key.split(".").reverse();
    // A 32-bit float shows noise from its eighth digit on.
    const tidy = /^-?\d+\.\d+$/.test(value) ? String(Number(Number(value).toPrecision(7))) : value;
    sections.set(section, [...(sections.get(section) ?? []), [name, tidy]]);
  }
  const boxes = [...sections].map(([section, rows]) =>
    h("fieldset", {}, h("legend", {}, section), facts(rows)),
  );
  return div("sections", ...boxes);
}
