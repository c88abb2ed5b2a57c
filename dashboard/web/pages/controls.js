// Steering the run.

/** @import { Context, Page } from "../page.js" */
/** @import { Column } from "../parts/table.js" */
/** @import { RunEvent, RunSummary } from "../types.js" */

import { get } from "../api.js";
import * as format from "../format.js";
import { composed } from "../page.js";
import { card } from "../parts/card.js";
import { commandsPart } from "../parts/commands.js";
import { loginForm, logoutForm } from "../parts/login.js";
import { matchPart } from "../parts/match.js";
import { matchProgressCard } from "../parts/match-progress.js";
import { table } from "../parts/table.js";

/**
 * @param {Context} context
 * @returns {Page}
 */
export function controlsPage(context) {
  const { status, session } = context;
  const log = logPart();
  if (!session.may_steer) {
    return composed(
      [
        loginForm("Only the admin can steer the run."),
        matchProgressCard(context, "match"),
        ...log.elements,
      ],
      log,
    );
  }
  /** @type {Promise<RunSummary[]>} */
  const others = get("runs").then(
    ({ runs }) => runs.filter((/** @type {RunSummary} */ run) => !run.current).toReversed(),
    () => [],
  );
  const commands = commandsPart(status, others);
  const match = matchPart(status, others);
  const elements = [
    ...commands.elements,
    ...match.elements,
    matchProgressCard(context, "match"),
    ...log.elements,
    ...(session.has_login ? [logoutForm()] : []),
  ];
  return composed(elements, commands, match, log);
}

/** @returns {Page} */
function logPart() {
  /** @type {Column<RunEvent>[]} */
  const columns = [
    ["Time", "", ({ seconds }) => format.clock(seconds)],
    ["Event", "wraps", ({ text }) => text],
  ];
  const list = table(columns, "The admin's commands and the results of audits appear here.");
  return {
    elements: [card("Log", {}, list.element)],
    update: ({ events }) => list.show(events.toReversed()),
  };
}
