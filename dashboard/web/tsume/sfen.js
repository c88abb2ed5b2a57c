// A problem that is being set up, as an SFEN and back.

import { piecesOf, placement } from "../board/fen.js";
import { SHOGI } from "../board/shogi.js";

/** @typedef {{ pieces: Map<string, string>, turn: string, hands: Record<string, number> }} Problem */

/** How many a set has of each kind that a hand can hold, in the order of an SFEN. */
export const SET = { r: 2, b: 2, g: 4, s: 4, n: 4, l: 4, p: 18 };

/**
 * @param {string} sfen
 * @returns {Problem}
 */
export function readSfen(sfen) {
  const [, turn, hands] = sfen.split(" ");
  const held = [...hands.matchAll(/(\d*)([a-z])/gi)].map(([, count, letter]) => [
    letter,
    Number(count || 1),
  ]);
  return { pieces: piecesOf(sfen, SHOGI.squares), turn, hands: Object.fromEntries(held) };
}

/**
 * @param {Problem} problem
 * @returns {string}
 */
export function writeSfen({ pieces, turn, hands }) {
  const kinds = Object.keys(SET);
  const held = [...kinds.map((kind) => kind.toUpperCase()), ...kinds]
    .filter((letter) => hands[letter] > 0)
    .map((letter) => (hands[letter] > 1 ? hands[letter] : "") + letter);
  return `${placement(pieces, SHOGI)} ${turn} ${held.join("") || "-"} 1`;
}

/**
 * @param {Problem} problem
 * @returns {Problem} in which Gote holds every piece that is nowhere else, as the convention is
 */
export function withRestToGote(problem) {
  const onBoard = [...problem.pieces.values()].map((letter) => letter.slice(-1).toLowerCase());
  const rest = Object.entries(SET).map(([kind, total]) => {
    const used =
      onBoard.filter((each) => each === kind).length + (problem.hands[kind.toUpperCase()] ?? 0);
    return [kind, Math.max(0, total - used)];
  });
  return { ...problem, hands: { ...problem.hands, ...Object.fromEntries(rest) } };
}
