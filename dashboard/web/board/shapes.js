// Arrows and rings on a board: the engine's, and those that the reader draws with the right button.

/** @import { Board } from "./board.js" */

import { svg } from "../dom.js";
import { endsOf, SIDE } from "./fen.js";
import { pointOf, squareAt } from "./pointer.js";

const RIGHT_BUTTON = 2;

/**
 * @param {Board} board
 * @param {string | undefined} uci none takes the arrow away
 * @returns {void}
 */
export function showArrow(board, uci) {
  board.draw("arrows", () => (uci ? [shape(board, uci, "arrow")] : []));
}

/**
 * A shape that is drawn twice goes away, and all do after a left click or in another position.
 * @param {Board} board
 * @returns {void}
 */
export function letDraw(board) {
  const { element } = board;
  /** @type {Set<string>} each is written as a move, which for a ring ends where it began */
  const shapes = new Set();
  let fen = board.fen();
  /** @type {string | undefined} */
  let from;
  /** @type {(event: PointerEvent) => string[]} */
  const inHand = (event) => {
    const to = squareAt(board, pointOf(board, event));
    return from && to ? [from + to] : [];
  };
  /** @type {(...more: string[]) => void} */
  const show = (...more) =>
    board.draw("shapes", () => [...shapes, ...more].map((each) => shape(board, each, "drawn")));
  const clear = () => {
    shapes.clear();
    show();
  };
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    if (event.button === RIGHT_BUTTON) {
      from = squareAt(board, pointOf(board, event));
      element.setPointerCapture(event.pointerId);
    } else {
      clear();
    }
  });
  element.addEventListener("pointermove", (event) => from && show(...inHand(event)));
  element.addEventListener("pointerup", (event) => {
    for (const drawn of inHand(event)) {
      shapes[shapes.has(drawn) ? "delete" : "add"](drawn);
    }
    from = undefined;
    show();
  });
  element.addEventListener("shown", () => {
    if (board.fen() !== fen) {
      fen = board.fen();
      clear();
    }
  });
}

/**
 * @param {Board} board
 * @param {string} uci
 * @param {string} className
 * @returns {SVGElement}
 */
function shape(board, uci, className) {
  const [from, to] = endsOf(uci).map(board.corner);
  const across = to.x - from.x;
  const down = to.y - from.y;
  const centre = `translate(${from.x + SIDE / 2} ${from.y + SIDE / 2})`;
  if (across === 0 && down === 0) {
    return svg("circle", { class: `${className} ring`, transform: centre, r: 45 });
  }
  const neck = Math.hypot(across, down) - 42;
  const transform = `${centre} rotate(${(180 * Math.atan2(down, across)) / Math.PI})`;
  return svg("path", { class: className, transform, d: `M18-9H${neck}v-17l42 26-42 26v-17H18z` });
}
