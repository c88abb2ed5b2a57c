// What a board needs to know of a game in order to draw it.

/** @import { Colour } from "../types.js" */

/**
 * What sets one game's board apart. Places are the top left corners of squares.
 * @typedef {object} Look
 * @property {string} name
 * @property {string[]} squares in the order of a FEN
 * @property {number} files
 * @property {string} start
 * @property {() => SVGElement[]} ground
 * @property {(x: number, y: number, className: string) => SVGElement} tint
 * @property {(letter: string, x: number, y: number) => SVGElement} piece
 * @property {(facing: Colour) => SVGElement[]} coordinates
 */

export {};
