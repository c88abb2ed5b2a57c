// Numbers, times and sentences as people read them.

/** @import { Estimate } from "./types.js" */

/** What stands where there is no figure. */
export const NONE = "–";

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const MATE = 32_000;
const LONGEST_MATE = 500;

/**
 * @param {number} number
 * @param {string} [noun] in the singular
 * @returns {string}
 */
export function count(number, noun) {
  const digits = WHOLE.format(number);
  return noun ? `${digits} ${noun}${number === 1 ? "" : "s"}` : digits;
}

/**
 * @param {number} number
 * @param {number} [decimals]
 * @returns {string}
 */
export function signed(number, decimals = 0) {
  const size = Math.abs(number).toFixed(decimals);
  return `${Number(size) === 0 ? "" : number < 0 ? "−" : "+"}${size}`;
}

/**
 * @param {Estimate | null | undefined} estimate
 * @returns {string}
 */
export function elo(estimate) {
  return estimate ? `${signed(estimate.elo)} ±${Math.round(estimate.margin)}` : NONE;
}

/**
 * @param {number} figure
 * @param {number} margin
 * @returns {string}
 */
export function rating(figure, margin) {
  return `${Math.round(figure)} ±${Math.round(margin)}`;
}

/**
 * @param {number} part from 0 to 1
 * @returns {string}
 */
export function share(part) {
  return `${(100 * part).toFixed(1)}%`;
}

/**
 * @param {number} part
 * @param {number} whole
 * @returns {string}
 */
export function percent(part, whole) {
  return whole > 0 ? share(part / whole) : NONE;
}

/**
 * @param {{ pentanomial: number[] } | null} result
 * @returns {string}
 */
export function score(result) {
  if (!result) {
    return NONE;
  }
  const pairs = result.pentanomial.reduce((sum, found) => sum + found, 0);
  const halfPoints = result.pentanomial.reduce((sum, found, each) => sum + found * each, 0);
  return `${percent(halfPoints, 4 * pairs)} of ${count(pairs, "pair")}`;
}

/**
 * @param {number | null} centipawns
 * @returns {string} in pawns, or the moves to mate
 */
export function evaluation(centipawns) {
  if (centipawns === null) {
    return NONE;
  }
  const plies = MATE - Math.abs(centipawns);
  const mate = `${centipawns < 0 ? "−" : ""}#${Math.ceil(plies / 2)}`;
  return plies <= LONGEST_MATE ? mate : signed(centipawns / 100, 2);
}

/**
 * @param {number | null} value
 * @returns {string}
 */
export function loss(value) {
  return value === null ? NONE : value.toFixed(5);
}

/**
 * @param {number} seconds
 * @returns {string} as `h:mm:ss`
 */
export function clock(seconds) {
  const parts = [Math.floor(seconds / 60) % 60, seconds % 60];
  const padded = parts.map((part) => String(part).padStart(2, "0"));
  return [Math.floor(seconds / 3600), ...padded].join(":");
}

/**
 * @param {number} seconds
 * @returns {[size: number, name: string]} the unit in which that long is a small number
 */
export function timeUnit(seconds) {
  /** @type {[number, string][]} */
  const units = [
    [86_400, "day"],
    [3600, "hour"],
    [60, "minute"],
  ];
  return units.find(([size]) => seconds >= 2 * size) ?? [1, "second"];
}

/**
 * @param {number} seconds
 * @returns {string}
 */
export function duration(seconds) {
  const [size, name] = timeUnit(seconds);
  return count(Math.max(1, Math.round(seconds / size)), name);
}

/**
 * @param {number | null} millis
 * @returns {string} a thinking time
 */
export function thinkingTime(millis) {
  if (millis === null) {
    return NONE;
  }
  return millis < 120_000 ? `${(millis / 1000).toFixed(1)} s` : duration(millis / 1000);
}

/**
 * @param {number} hours
 * @returns {string}
 */
export function coreTime(hours) {
  return hours < 0.1
    ? count(Math.round(3600 * hours), "core-second")
    : `${hours.toFixed(1)} core-hours`;
}

/**
 * @param {number} millis since 1970
 * @returns {string}
 */
export function moment(millis) {
  return new Date(millis).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/**
 * @param {string} text
 * @returns {string}
 */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {unknown} failure whatever was thrown
 * @returns {string} its cause, as a sentence
 */
export function cause(failure) {
  return `${capitalised(failure instanceof Error ? failure.message : String(failure))}.`;
}
