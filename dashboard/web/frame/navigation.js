// The links to the groups, and to the pages of the open group.

/** @import { Entry } from "./pages.js" */

import { byId, h } from "../dom.js";

/**
 * @param {Entry[]} listed
 * @param {Entry} open
 * @returns {void}
 */
export function showNavigation(listed, open) {
  const firsts = listed.filter(({ group }, index) => group !== listed[index - 1]?.group);
  const siblings = listed.filter(({ group }) => group === open.group);
  const groups = firsts.map(({ group, path }) =>
    h("a", { href: `#/${path}`, ariaCurrent: group === open.group ? "true" : null }, group),
  );
  const pages = siblings.map(({ title, path }) =>
    h("a", { href: `#/${path}`, ariaCurrent: path === open.path ? "page" : null }, title),
  );
  byId("groups").replaceChildren(...(groups.length > 1 ? groups : []));
  byId("pages").replaceChildren(...(pages.length > 1 ? pages : []));
}
