// What a screen reader says about a board.

/** @import { Step } from "../types.js" */
/** @import { Board } from "./board.js" */
/** @import { Look } from "./look.js" */

import { byId } from "../dom.js";
import { endsOf, ownerOf, piecesOf } from "./fen.js";

/**
 * @param {string} text
 * @returns {void}
 */
export function announce(text) {
  byId("speech").textContent = text;
}

/**
 * @param {Look} look
 * @param {string | undefined} letter
 * @returns {string} such as `White knight`
 */
export function pieceName({ sides, names }, letter) {
  return letter ? `${sides[ownerOf(letter)]} ${names[letter.toLowerCase()]}` : "empty";
}

/**
 * @param {Board} board
 * @param {string} before the position before the move
 * @param {Step | undefined} step
 * @returns {string} such as `White knight from g1 takes on f3, check`
 */
export function spokenMove({ look }, before, step) {
  if (!step) {
    return "The starting position";
  }
  const { uci, san, capture, check } = step;
  const [to, from] = endsOf(uci).reverse();
  const arrived = piecesOf(step.fen, look.squares).get(to);
  const moved = from ? piecesOf(before, look.squares).get(from) : arrived;
  const side = look.sides[ownerOf(moved ?? "")];
  const end = san.endsWith("#") ? ", checkmate" : check ? ", check" : "";
  if (san.startsWith("O-O")) {
    return `${side} castles ${san.startsWith("O-O-O") ? "long" : "short"}${end}`;
  }
  if (from === to) {
    return `${side} passes`;
  }
  const way = from ? `from ${from} ${capture ? "takes on" : "to"}` : "dropped on";
  const promotion =
    arrived && arrived !== moved ? `, promotes to ${look.names[arrived.toLowerCase()]}` : "";
  return `${pieceName(look, moved)} ${way} ${to}${promotion}${end}`;
}
