// Walking over a board with the arrow keys, while it has the focus.

/** @import { Board } from "./board.js" */

import { SIDE } from "./fen.js";
import { squareAt } from "./pointer.js";
import { announce, pieceName } from "./speech.js";

/** @type {Record<string, [across: number, down: number]>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HELP =
  "The arrow keys choose a square, Enter picks a piece up or puts it down, and Escape lets go.";

/**
 * @param {Board} board
 * @param {(square: string) => void} onPress
 * @param {() => void} onEscape
 * @returns {void}
 */
export function followCursor(board, onPress, onEscape) {
  const { element, look } = board;
  /** @type {string | undefined} */
  let at;
  /** @type {(square: string | undefined) => void} */
  const go = (square) => {
    if (square) {
      at = square;
      board.draw("cursor", () => [board.tint(square, "cursor")]);
      announce(`${square}, ${pieceName(look, board.letterOn(square))}`);
    }
  };
  element.tabIndex = 0;
  element.setAttribute("role", "application");
  element.setAttribute("aria-description", HELP);
  // After a click the arrow keys still step through the game.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  });
  const nearMiddle = { x: 4 * SIDE, y: (look.squares.length / look.files - 2) * SIDE };
  element.addEventListener("focus", () => go(at ?? squareAt(board, nearMiddle)));
  element.addEventListener("blur", () => board.draw("cursor", () => []));
  element.addEventListener("keydown", (event) => {
    const way = WAYS[event.key];
    if (at && way) {
      const { x, y } = board.corner(at);
      go(squareAt(board, { x: x + way[0] * SIDE, y: y + way[1] * SIDE }));
    } else if (at && ["Enter", " "].includes(event.key)) {
      onPress(at);
    } else {
      return event.key === "Escape" ? onEscape() : undefined;
    }
    event.preventDefault();
  });
}
