// One test as it goes: its result, its workers, and all that it is played with.

/** @import { Context, Page } from "../page.js" */
/** @import { Tile } from "../parts/card.js" */
/** @import { Test } from "../tests/types.js" */

import { get, send } from "../api.js";
import { div, h, setText, whenChanged, withCode } from "../dom.js";
import * as format from "../format.js";
import { card, tiles } from "../parts/card.js";
import { keepCurrent } from "../polling.js";
import { actionsPart } from "../tests/actions.js";
import { ratingsPart, resultPart, sprtPart } from "../tests/results.js";
import { setupPart } from "../tests/setup.js";
import { tunePart } from "../tests/tune.js";
import * as words from "../tests/words.js";
import { workersPart } from "../tests/workers.js";

const POLL_MILLIS = 1000;

/**
 * @param {Context} context
 * @returns {Page}
 */
export function testPage({ session, signal, path: [id] }) {
  const route = `tests/${Number(id)}`;
  /** @type {(change: object) => Promise<void>} */
  const change = (body) => current.change(send("PATCH", route, body));
  const title = h("span", {});
  const reason = div("stack");
  const figures = tiles();
  const actions = actionsPart(route, change);
  const sprt = sprtPart(signal);
  const result = resultPart();
  const others = [
    ratingsPart(),
    tunePart(route, signal),
    workersPart(session, change),
    setupPart(session, change),
  ];
  const body = div(
    "stack",
    card(
      `Test ${Number(id)}`,
      { about: title, tools: session.may_steer ? [actions.element] : [] },
      reason,
    ),
    figures.element,
    div("with-side", sprt.element, result.element),
    ...others.map(({ element }) => element),
  );
  body.hidden = true;

  const showReason = whenChanged((/** @type {string} */ text) => {
    const [cause, ...log] = text.split("\n");
    reason.hidden = !text;
    reason.replaceChildren(
      h(
        "p",
        { className: "notice" },
        ...withCode(format.capitalised(log.length ? cause : `${cause}.`)),
      ),
      ...(log.length ? [h("pre", { className: "log" }, log.join("\n"))] : []),
    );
  });
  /** @type {(test: Test) => void} */
  const show = (test) => {
    body.hidden = false;
    setText(title, [test.title, test.note].filter(Boolean).join(": "));
    const waits = words.isOpen(test) && test.reason;
    showReason(
      test.state === "paused" ? "" : waits ? `It waits, because ${waits}` : (test.reason ?? ""),
    );
    figures.show(tilesOf(test));
    for (const part of [actions, sprt, result, ...others]) {
      part.show(test);
    }
    sprt.element.parentElement?.classList.toggle("with-side", Boolean(test.sprt));
    sprt.element.parentElement?.toggleAttribute(
      "hidden",
      sprt.element.hidden && result.element.hidden,
    );
  };
  const current = keepCurrent(POLL_MILLIS, signal, () => get(route), show);
  return { elements: [current.notice, body] };
}

/**
 * @param {Test} test
 * @returns {Tile[]}
 */
function tilesOf(test) {
  const forfeits = `${format.count(test.time_losses)} out of time, ${format.count(test.crashes)} crashed`;
  /** @type {Tile} */
  const time = test.ended
    ? [
        "Took",
        format.duration(test.ended - test.added),
        `Ended ${format.moment(1000 * test.ended)}`,
      ]
    : [
        "Time left",
        words.timeLeft(test),
        test.sprt ? "If the LLR goes on as it has" : "At this pace",
      ];
  /** @type {Tile[]} */
  const elo =
    test.players.length !== 2
      ? []
      : [
          [
            "Elo",
            words.elo(test),
            test.los === null ? "" : `95% margin · LOS ${format.share(test.los)}`,
          ],
        ];
  return [
    ["State", words.state(test).text, words.limits(test)],
    ...elo,
    [test.datagen ? "Data" : "Pairs", words.pairs(test), forfeits],
    time,
  ];
}
