// What needs the reader's attention, and what they can do next, each with its button.

/** @import { Context, Page } from "../page.js" */
/** @import { Status } from "../types.js" */

import { send } from "../api.js";
import { button, div, h, linkButton, whenChanged, withCode } from "../dom.js";
import { toast, toastFailure } from "../parts/messages.js";
import { stallRemedy } from "../parts/remedies.js";

/**
 * @param {Context} context
 * @returns {Page}
 */
export function advicePart({ status, session }) {
  const { run, game } = status;
  const notices = div("stack tight");
  const download = linkButton("Download the champion", "");
  const forAdmin = [
    linkButton("Play the champion", game === "chess" ? "#/play/champion" : "#/janggi/champion"),
    linkButton("Add a machine", "#/fleet"),
  ];
  const grow = () =>
    send("PATCH", `runs/${run}/settings`, { "nnue.grow": "true" }).then(
      () => toast("The net grows at its next training."),
      toastFailure,
    );
  /** @type {(text: string | null, action?: HTMLElement) => HTMLElement[]} */
  const notice = (text, action) => {
    const actions = action && session.may_steer ? [action] : [];
    return text ? [div("notice row apart advice", h("p", {}, ...withCode(text)), ...actions)] : [];
  };
  let latest = status;
  const showNotices = whenChanged((/** @type {unknown[]} */ _texts) => {
    const { doubt, advice, growth_advice, damage } = latest;
    notices.replaceChildren(
      ...damage.flatMap((text) => notice(text)),
      ...notice(doubt, linkButton("See the generations", "#/generations")),
      ...notice(advice, stallRemedy(latest)),
      ...notice(growth_advice, button("Grow the net", grow)),
    );
    notices.hidden = notices.children.length === 0;
  });
  download.download = "";
  return {
    elements: [notices, div("row compact", ...(session.may_steer ? forAdmin : []), download)],
    update(now) {
      latest = now;
      download.href = `api/v1/runs/${run}/generations/${now.champion.generation}/net`;
      showNotices([now.doubt, now.advice, now.growth_advice, now.damage]);
    },
  };
}
