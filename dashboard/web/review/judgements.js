// The classes of moves, as signs and in words.

/** @import { Class, Judgement } from "../types.js" */

import { numbered } from "../board/fen.js";

/** @type {Record<Class, string>} */
export const SIGNS = { best: "", good: "", inaccuracy: "?!", mistake: "?", blunder: "??" };
const VERDICTS = {
  best: "is the best move",
  good: "is good",
  inaccuracy: "is an inaccuracy",
  mistake: "is a mistake",
  blunder: "is a blunder",
};

/**
 * @param {string} before the position before the move
 * @param {string} san
 * @param {Judgement} judgement
 * @returns {string}
 */
export function verdictOn(before, san, judgement) {
  const { preferred } = judgement;
  const better = preferred ? ` The engine preferred ${numbered(before, preferred.san)}.` : "";
  return `${numbered(before, san)} ${VERDICTS[judgement.class]}.${better}`;
}
