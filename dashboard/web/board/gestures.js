// Turning clicks, taps, drags and keys on a board into "from this square to that".

/** @import { Board } from "./board.js" */

import { followCursor } from "./cursor.js";
import { SIDE } from "./fen.js";
import { pointOf, squareAt } from "./pointer.js";

/**
 * @typedef {object} Rules
 * @property {(square: string) => boolean} press whether it has used the press up
 * @property {() => void} [cancel]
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

  /** @type {(event: PointerEvent) => string | undefined} */
  const squareOf = (event) => squareAt(board, pointOf(board, event));
  /** @type {(square?: string) => void} */
  const select = (square) => {
    held?.piece.removeAttribute("transform");
    selected = square;
    held = undefined;
    rules.select(square);
  };

  /** @type {(square: string) => SVGElement | undefined} gives the piece that it has selected */
  const press = (square) => {
    const before = selected;
    select();
    if (rules.press(square) || (before && before !== square && rules.move(before, square))) {
      return undefined;
    }
    const piece = rules.mayLift(square) ? board.pieceOn(square) : undefined;
    select(piece && square);
    return piece;
  };
  const cancel = () => {
    select();
    rules.cancel?.();
  };

  element.classList.add("playable");
  followCursor(board, (square) => (square === selected ? select() : press(square)), cancel);
  element.onpointerdown = (event) => {
    const square = squareOf(event);
    const wasSelected = square === selected;
    if (event.button !== 0) {
      cancel();
    } else if (square && event.isPrimary) {
      const piece = press(square);
      if (piece) {
        held = { from: square, piece, wasSelected };
        element.setPointerCapture(event.pointerId);
      }
    }
  };
  element.onpointermove = (event) => {
    if (held && event.isPrimary) {
      const point = pointOf(board, event);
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
