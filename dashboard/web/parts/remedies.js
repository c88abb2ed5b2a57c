// The button that goes with the coordinator's advice.

/** @import { Status } from "../types.js" */

import { button, linkButton } from "../dom.js";
import { explain } from "./dialogs.js";

/**
 * @param {Status} status
 * @returns {HTMLElement}
 */
export function stallRemedy({ stall, advice }) {
  const setting = advice?.match(/`(\w+\.\w+)`/)?.[1];
  if (stall === "no_worker" || stall === "dispute") {
    return linkButton("Add a machine", "#/fleet");
  }
  if (setting) {
    return linkButton("Change the setting", `#/settings/${setting}`);
  }
  const label = stall === "no_trainer" ? "Add a trainer" : "What to do";
  const join =
    "On another machine, pass `--join` the line that `pawl admin join trainer` prints on the coordinator's.";
  return button(label, () =>
    explain(label, advice ?? "", ...(stall === "no_trainer" ? [join] : [])),
  );
}
