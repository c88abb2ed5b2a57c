// Numbers and names as people read them.

/** @import { Estimate, MatchResult } from "./status.js" */

/** What stands where there is no figure. */
export const NONE = "–";

/**
 * @param {number} number
 * @returns {string}
 */
export function count(number) {
  return number.toLocaleString("en");
}

/**
 * @param {Estimate | null | undefined} estimate
 * @returns {string}
 */
export function elo(estimate) {
  if (!estimate) {
    return NONE;
  }
  const rounded = Math.round(estimate.elo);
  return `${rounded < 0 ? "−" : "+"}${Math.abs(rounded)} ±${Math.round(estimate.margin)}`;
}

/**
 * @param {MatchResult | null} result
 * @returns {string}
 */
export function score(result) {
  if (!result) {
    return NONE;
  }
  const pairs = result.pentanomial.reduce((sum, found) => sum + found, 0);
  const halfPoints = result.pentanomial.reduce((sum, found, each) => sum + found * each, 0);
  return `${((25 * halfPoints) / pairs).toFixed(1)}% of ${count(pairs)} pairs`;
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
 * @param {string} kind
 * @returns {string}
 */
export function learner(kind) {
  return kind === "texel" ? "Texel" : kind.toUpperCase();
}
