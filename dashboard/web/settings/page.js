// The run's settings, in their groups. Only what the reader has edited is sent.

/** @import { Context, Page } from "../page.js" */
/** @import { Declaration } from "../types.js" */
/** @import { Row } from "./row.js" */

import { get, send } from "../api.js";
import { div, h, remark, setText } from "../dom.js";
import * as format from "../format.js";
import { card } from "../parts/card.js";
import { field, form, tick } from "../parts/forms.js";
import { toastFailure } from "../parts/messages.js";
import { settingRow } from "./row.js";

/**
 * The address may have a text to search for.
 * @param {Context} context
 * @returns {Page}
 */
export function settingsPage({ status: { run }, session, path }) {
  const search = h("input", {
    name: "search",
    type: "search",
    value: path[0] ?? "",
    placeholder: "A name or a word",
  });
  const list = div("stack");
  const nothing = h("p", { className: "empty", hidden: true }, "No setting fits.");
  const pending = h("span", { role: "status" });
  let isOnlyChanged = false;
  let isAll = false;
  /** @type {{ element: HTMLElement, rows: Row[] }[]} */
  let groups = [];

  const edited = () => groups.flatMap(({ rows }) => rows).filter((row) => row.isEdited());
  const countEdits = () => {
    const { length } = edited();
    setText(pending, length > 0 ? `${format.count(length, "edit")} to save` : "Nothing to save");
  };
  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const { element, rows } of groups) {
      for (const row of rows) {
        const { key, meaning, applies } = row.declaration;
        const text = `${key} ${meaning}`.toLowerCase();
        const fits = words.every((word) => text.includes(word));
        row.element.hidden = !fits || !(applies || isAll) || (isOnlyChanged && !row.isChanged());
      }
      element.hidden = rows.every((row) => row.element.hidden);
    }
    nothing.hidden = groups.some(({ element }) => !element.hidden);
  };
  const load = async () => {
    /** @type {Declaration[]} */
    const all = await get(`runs/${run}/declarations`);
    groups = [...new Set(all.map(sectionOf))].map((section) => {
      const own = all.filter((each) => sectionOf(each) === section);
      const rows = own.map((each) => settingRow(each, session.may_steer, countEdits));
      const head = div("", h("h3", {}, section), remark(own[0].section_meaning));
      return {
        element: div("setting-group", head, div("", ...rows.map(({ element }) => element))),
        rows,
      };
    });
    list.replaceChildren(...groups.map(({ element }) => element));
    filter();
    countEdits();
  };
  const save = form([pending], "Save settings", async () => {
    const changes = edited().map((row) => [row.declaration.key, row.value()]);
    await send("PATCH", `runs/${run}/settings`, Object.fromEntries(changes));
    await load();
    return `${format.count(changes.length, "setting")} changed.`;
  });
  save.classList.add("save-bar");
  save.hidden = !session.may_steer;
  list.onkeydown = ({ key, target }) => {
    if (key === "Enter" && target instanceof HTMLInputElement) {
      save.requestSubmit();
    }
  };
  search.oninput = filter;
  load().catch(toastFailure);

  const filters = div(
    "row filters",
    field("Search", search),
    tick("changed", "Only changed", false, (isTicked) => {
      isOnlyChanged = isTicked;
      filter();
    }),
    tick("all", "Also those without effect", false, (isTicked) => {
      isAll = isTicked;
      filter();
    }),
  );
  const about = "They take effect at once, and are kept with the run.";
  return { elements: [card("Settings", { about }, filters, list, nothing, save)] };
}

/**
 * @param {Declaration} declaration
 * @returns {string}
 */
function sectionOf({ key }) {
  return key.includes(".") ? key.split(".")[0] : "run";
}
