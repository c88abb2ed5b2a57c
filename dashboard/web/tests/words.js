// A test's figures as people read them.

/** @import { Cell } from "../parts/table.js" */
/** @import { Test, TestPlayer } from "./types.js" */

import * as format from "../format.js";

/**
 * @param {Test} test
 * @returns {boolean}
 */
export function isOpen({ state }) {
  return ["queued", "running", "paused"].includes(state);
}

/**
 * @param {Test} test
 * @returns {Exclude<Cell, string>}
 */
export function state({ state, verdict, reason }) {
  const word = verdict ?? (state === "running" && reason ? "waiting" : state);
  const className = { passed: "good", failed: "bad", error: "bad" }[String(word)] ?? "";
  return { text: format.capitalised(word), className };
}

/**
 * @param {{ elo: number | null, margin: number | null }} result
 * @returns {string}
 */
export function elo({ elo, margin }) {
  return elo === null || margin === null
    ? format.NONE
    : `${format.signed(elo, 1)} ±${margin.toFixed(1)}`;
}

/**
 * @param {Test} test
 * @returns {number} the pairs that it has if it is played out
 */
function allPairs({ kind, players: { length }, max_pairs }) {
  const pairings = {
    match: 1,
    tune: 1,
    datagen: 0,
    gauntlet: length - 1,
    round_robin: (length * (length - 1)) / 2,
  };
  return max_pairs * pairings[kind];
}

/**
 * @param {Test} test
 * @returns {string}
 */
export function pairs(test) {
  if (test.datagen && test.generated) {
    const unit = test.datagen.games ? "games" : "positions";
    return `${format.count(test.generated[unit])} of ${format.count(test.datagen[unit])} ${unit}`;
  }
  const played = format.count(test.pairs);
  return test.sprt ? played : `${played} of ${format.count(allPairs(test))}`;
}

/**
 * @param {Test} test
 * @returns {string}
 */
export function timeLeft({ seconds_left }) {
  return seconds_left === null ? format.NONE : format.duration(seconds_left);
}

/**
 * @param {TestPlayer} player
 * @returns {string}
 */
export function limit({ nodes, time_control }) {
  return time_control || format.count(nodes, "node");
}

/**
 * @param {Test} test
 * @returns {string}
 */
export function limits({ players }) {
  return [...new Set(players.map(limit))].join(" against ");
}
