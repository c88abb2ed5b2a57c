// What a board needs to know of a game in order to draw it.

/** @import { Colour } from "../types.js" */

import { svg } from "../dom.js";
import { SIDE } from "./fen.js";

/**
 * What sets one game's board apart. Places are the top left corners of squares.
 * @typedef {object} Look
 * @property {string} name
 * @property {string[]} squares in the order of a FEN
 * @property {number} files
 * @property {number} margin the room around the squares, for coordinates
 * @property {Record<Colour, string>} sides
 * @property {Record<string, string>} names of the pieces, by their small letters
 * @property {Record<string, number>} values of the pieces that can be captured
 * @property {(own: number, other: number, side: Colour) => string} material a side's, from both sides' sums
 * @property {string} start
 * @property {() => SVGElement[]} ground
 * @property {(x: number, y: number, className: string) => SVGElement} tint
 * @property {(letter: string, x: number, y: number) => SVGElement} piece
 * @property {(facing: Colour) => SVGElement[]} coordinates
 */

/**
 * @param {Look} look
 * @param {string} letter as in a FEN
 * @returns {SVGElement} the piece by itself, off the board
 */
export function pieceIcon(look, letter) {
  return svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}` }, look.piece(letter, 0, 0));
}
