// Where on a board the pointer is.

/** @import { Board } from "./board.js" */

import { SIDE } from "./fen.js";

/**
 * @param {Board} board
 * @param {MouseEvent} event
 * @returns {{ x: number, y: number }} in the drawing's units
 */
export function pointOf({ element, look }, { clientX, clientY }) {
  const { left, top, width } = element.getBoundingClientRect();
  const scale = (look.files * SIDE + 2 * look.margin) / width;
  return { x: (clientX - left) * scale - look.margin, y: (clientY - top) * scale - look.margin };
}

/**
 * @param {Board} board
 * @param {{ x: number, y: number }} point
 * @returns {string | undefined}
 */
export function squareAt(board, point) {
  /** @type {(offset: number) => boolean} */
  const isWithin = (offset) => offset >= 0 && offset < SIDE;
  return board.look.squares.find((square) => {
    const { x, y } = board.corner(square);
    return isWithin(point.x - x) && isWithin(point.y - y);
  });
}
