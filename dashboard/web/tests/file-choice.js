// A book or a net for a test: none, one that an earlier test has, or a file to upload.

import { send } from "../api.js";
import { div, h } from "../dom.js";
import { field, offer, select } from "../parts/forms.js";

const UPLOAD = "upload";

/**
 * @param {string} name of its list in the form
 * @param {"book" | "net"} what
 * @param {string} label
 * @param {string} none what having none is called
 * @returns {{ element: HTMLElement, offer: (known: [id: string, name: string][]) => void, chosen: () => Promise<object> }}
 */
export function fileChoice(name, what, label, none) {
  const list = select(name, []);
  const input = h("input", { type: "file", ariaLabel: `${label}, as a file`, hidden: true });
  list.onchange = () => {
    input.hidden = list.value !== UPLOAD;
  };
  /** @type {(known: [id: string, name: string][]) => void} */
  const offerKnown = (known) =>
    offer(list, [["", none], ...new Map(known.filter(([, its]) => its)), [UPLOAD, "A file…"]]);
  offerKnown([]);
  return {
    element: div("row", field(label, list), input),
    offer: offerKnown,
    /** It uploads the file if there is one, and gives the fields of a request that name it. */
    async chosen() {
      if (list.disabled || !list.value) {
        return {};
      }
      if (list.value !== UPLOAD) {
        return { [what]: list.value, [`${what}_name`]: list.selectedOptions[0].text };
      }
      const file = input.files?.[0];
      if (!file) {
        throw new Error(`choose the ${what}'s file`);
      }
      const { id } = await send("POST", `tests/${what}s`, file);
      return { [what]: id, [`${what}_name`]: file.name };
    },
  };
}
