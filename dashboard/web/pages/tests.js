// The queue, the tests that have ended, and the form that adds one.

/** @import { Context, Page } from "../page.js" */
/** @import { Column } from "../parts/table.js" */
/** @import { Test } from "../tests/types.js" */

import { get, getText } from "../api.js";
import { div, remark, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { card } from "../parts/card.js";
import { toastFailure } from "../parts/messages.js";
import { table } from "../parts/table.js";
import { fieldsOf } from "../tests/draft.js";
import { testForm } from "../tests/form.js";
import * as words from "../tests/words.js";

/** @type {Column<Test>[]} */
const COLUMNS = [
  ["#", "number", ({ id }) => String(id)],
  ["Test", "wraps test-name", name],
  ["Limit", "", words.limits],
  ["State", "", words.state],
  ["Pairs", "number", words.pairs],
  ["Elo", "number", words.elo],
  ["LLR", "number", ({ llr }) => (llr === null ? format.NONE : format.signed(llr, 2))],
];

/**
 * Under `tests/like/ID` its form begins as that test.
 * @param {Context} context
 * @returns {Page}
 */
export function testsPage({ session, path }) {
  const open = table(
    [
      ...COLUMNS,
      ["Time left", "number", words.timeLeft],
      ["Priority", "number", ({ priority }) => String(priority)],
    ],
    "No test is open.",
  );
  const ended = table(
    [...COLUMNS, ["Ended", "", (test) => format.moment(1000 * (test.ended ?? 0))]],
    "No test has ended yet.",
  );
  const notices = div("stack tight");
  const form = testForm();
  let like = path[0] === "like" ? path[1] : undefined;

  const showNotices = whenChanged((/** @type {string[]} */ all) =>
    notices.replaceChildren(...all.map((text) => remark(text))),
  );
  // The status has only the last few that have ended, so the whole list is asked for when those change.
  const showEnded = whenChanged(async (/** @type {string[]} */ _states) => {
    /** @type {Test[]} */
    const tests = await get("tests").then(
      (list) => list.tests.toReversed(),
      () => [],
    );
    ended.show(tests.filter((test) => !words.isOpen(test)));
    form.offerFiles(tests);
    const model = tests.find(({ id }) => String(id) === like);
    like = undefined;
    if (model) {
      await getText(`tests/${model.id}/params`).then(
        (params) => form.fill(fieldsOf(model, params)),
        toastFailure,
      );
      form.element.scrollIntoView();
    }
  });
  const about = "Workers play the highest priority that they can, and share it among its tests.";
  return {
    elements: [
      card("Queue", { about }, open.element, notices),
      ...(session.may_steer ? [form.element] : []),
      card("Ended", {}, ended.element),
    ],
    update({ tests }) {
      const queue = tests
        .filter(words.isOpen)
        .toSorted((one, other) => other.priority - one.priority);
      open.show(queue);
      showNotices(queue.flatMap(noticesOf));
      showEnded(tests.map((test) => `${test.id} ${words.isOpen(test) || test.pairs}`));
    },
  };
}

/**
 * @param {Test} test
 * @returns {{ text: string, href: string }}
 */
function name({ id, title, note }) {
  return { text: note ? `${title}: ${note}` : title, href: `#/tests/${id}` };
}

/**
 * @param {Test} test
 * @returns {string[]}
 */
function noticesOf({ id, state, reason, flagged }) {
  return [
    ...(reason && state !== "paused"
      ? [`Test ${id} waits, because ${reason.split("\n")[0]}.`]
      : []),
    ...(flagged.length ? [`In test ${id}, look at the results of ${flagged.join(", ")}.`] : []),
  ];
}
