// Turning clicks, taps and drags on a board into "from this square to that".

/** @import { Board } from "./board.js" */

import { SIDE } from "./fen.js";

/**
 * @typedef {object} Rules
 * @property {(square: string) => boolean} press whether it has used the press up
 * @property {(square: string) => boolean} mayLift
 * @property {(square: string | undefined) => void} select
 * @property {(from: string, to: string | undefined) => boolean} move whether it took it; `to` may be off the board
 */

/**
 * @param {Board} board
 * @param {Rules} rules
 * @returns {() => void} lets go of whatever is selected or held
 */
export function followGestures(board, rules) {
  const { element } = board;
  /** @type {string | undefined} */
  let selected;
  /** @type {{ from: string, piece: SVGElement, wasSelected: boolean } | undefined} */
  let held;

  /** @type {(event: PointerEvent) => { x: number, y: number }} */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top, width } = element.getBoundingClientRect();
    const scale = (board.look.files * SIDE) / width;
    return { x: (clientX - left) * scale, y: (clientY - top) * scale };
  };
  /** @type {(event: PointerEvent) => string | undefined} */
  const squareOf = (event) => {
    const point = pointOf(event);
    /** @type {(offset: number) => boolean} */
    const isWithin = (offset) => offset >= 0 && offset < SIDE;
    return board.look.squares.find((square) => {
      const { x, y } = board.corner(square);
      return isWithin(point.x - x) && isWithin(point.y - y);
    });
  };
  /** @type {(square?: string) => void} */
  const select = (square) => {
    held?.piece.removeAttribute("transform");
    selected = square;
    held = undefined;
    rules.select(square);
  };

  element.classList.add("playable");
  element.onpointerdown = (event) => {
    const square = squareOf(event);
    const before = selected;
    if (!square || event.button !== 0 || !event.isPrimary) {
      return;
    }
    select();
    if (rules.press(square) || (before && before !== square && rules.move(before, square))) {
      return;
    }
    const piece = board.pieceOn(square);
    if (piece && rules.mayLift(square)) {
      select(square);
      held = { from: square, piece, wasSelected: before === square };
      element.setPointerCapture(event.pointerId);
    }
  };
  element.onpointermove = (event) => {
    if (held && event.isPrimary) {
      const point = pointOf(event);
      const { x, y } = board.corner(held.from);
      // The last element is drawn on top.
      if (held.piece.nextSibling) {
        held.piece.parentNode?.append(held.piece);
      }
      const across = point.x - x - SIDE / 2;
      const down = point.y - y - SIDE / 2;
      held.piece.setAttribute("transform", `translate(${across} ${down})`);
    }
  };
  element.onpointerup = (event) => {
    if (held && event.isPrimary) {
      const { from, wasSelected } = held;
      const to = squareOf(event);
      select(to === from && !wasSelected ? from : undefined);
      if (to !== from) {
        rules.move(from, to);
      }
    }
  };
  element.onpointercancel = () => select();
  // A finger on a piece drags it; anywhere else it scrolls the page.
  element.addEventListener("touchstart", (event) => held && event.preventDefault(), {
    passive: false,
  });
  return () => select();
}
