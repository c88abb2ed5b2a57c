// All that a test is played with, and its place in the queue.

/** @import { Child } from "../dom.js" */
/** @import { Session } from "../types.js" */
/** @import { TestPart } from "./actions.js" */
/** @import { Test, TestPlayer } from "./types.js" */

import { div, h, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { card, facts } from "../parts/card.js";
import { countInput, field, form } from "../parts/forms.js";
import { limit } from "./words.js";

/** @typedef {[name: string, value: string, href?: string]} Fact */

/**
 * @param {Session} session
 * @param {(change: object) => Promise<void>} change
 * @returns {TestPart}
 */
export function setupPart({ may_steer }, change) {
  const columns = div("columns");
  const priority = countInput("priority", -1000, 0);
  const share = countInput("share", 1, 100);
  const note = h("input", { name: "note", size: 40 });
  const fields = [field("Priority", priority), field("Share", share), field("Note", note)];
  const place = form(fields, "Save", async () => {
    await change({
      priority: priority.valueAsNumber,
      share: share.valueAsNumber,
      note: note.value,
    });
    return "The test is changed.";
  });
  const showFacts = whenChanged((/** @type {[title: string, rows: Fact[]][]} */ lists) =>
    columns.replaceChildren(...lists.map(([title, rows]) => list(title, rows))),
  );
  const showPlace = whenChanged((/** @type {string[]} */ values) =>
    [priority, share, note].forEach((input, index) => {
      input.value = values[index];
    }),
  );
  return {
    element: card("Setup", {}, columns, ...(may_steer ? [place] : [])),
    show(test) {
      /** @type {(player: TestPlayer) => [string, Fact[]]} */
      const described = (player) => [player.name, ofPlayer(player)];
      showFacts([...test.players.map(described), ["Games", ofGames(test)]]);
      showPlace([String(test.priority), String(test.share), test.note]);
    },
  };
}

/**
 * @param {string} title
 * @param {Fact[]} rows those without a value are left out
 * @returns {HTMLElement}
 */
function list(title, rows) {
  /** @type {(fact: Fact) => [string, Child]} */
  const row = ([name, value, href]) => [name, href ? h("a", { href }, value) : value];
  const made = facts(rows.filter(([, value]) => value).map(row));
  made.classList.add("test-facts");
  return div("", h("h3", {}, title), made);
}

/**
 * @param {TestPlayer} player
 * @returns {Fact[]}
 */
function ofPlayer(player) {
  const { commit, subject, bench, identity, fingerprint, net, net_name, options } = player;
  return [
    ["Commit", commit ? `${commit.slice(0, 12)} ${subject}` : ""],
    ["Bench", String(bench ?? "")],
    ["Program", identity && `${identity} (${fingerprint.slice(0, 12)})`],
    ["Net", net && `${net.slice(0, 12)} ${net_name}`],
    [
      "Options",
      Object.entries(options)
        .map(([name, value]) => `${name}=${value}`)
        .join(", "),
    ],
    ["Limit", limit(player)],
  ];
}

/**
 * @param {Test} test
 * @returns {Fact[]}
 */
function ofGames(test) {
  const adjudication = [
    test.win_score && `a win at ${test.win_score} cp`,
    test.draw_plies && `a draw after ${test.draw_plies} level plies`,
    test.syzygy_pieces && `Syzygy at ${test.syzygy_pieces} pieces`,
  ];
  const isScaled = !test.unscaled_clocks && test.reference_nps > 0;
  const hasClocks = test.players.some(({ time_control }) => time_control);
  /** @type {(name: string, id: number | null) => Fact} */
  const link = (name, id) => [name, id ? `Test ${id}` : "", `#/tests/${id}`];
  return [
    ["Book", bookOf(test)],
    ["Seed", String(test.seed)],
    ["Adjudication", format.capitalised(adjudication.filter(Boolean).join(", ") || "none")],
    ["Clocks", hasClocks && isScaled ? `Scaled to ${format.count(test.reference_nps)} nps` : ""],
    ["Time margin", test.time_margin_millis ? `${test.time_margin_millis} ms` : ""],
    ["If it passes", test.then_time_control && `The same test at ${test.then_time_control}`],
    link("Follows", test.follows),
    link("Followed by", test.next),
    ["Added", format.moment(1000 * test.added)],
  ];
}

/**
 * @param {Test} test
 * @returns {string}
 */
function bookOf({ book, book_name, datagen }) {
  if (book) {
    return `${book_name || "The run's"} (${book.slice(0, 12)})`;
  }
  return datagen?.genfens ? "The engine's own openings" : "Random openings";
}
