// Putting pieces on a board, moving them freely and taking them off.

/** @import { Board } from "./board.js" */

import { div, h } from "../dom.js";
import { followGestures } from "./gestures.js";
import { pieceIcon } from "./look.js";
import { announce, pieceName } from "./speech.js";

const MOVE = "Move";
const ERASE = "Erase";

/**
 * @param {Board} board
 * @param {() => Map<string, string>} pieces those on the board, which it changes
 * @param {() => void} onChange
 * @returns {{ palette: HTMLElement, letGo: () => void }}
 */
export function letEdit(board, pieces, onChange) {
  const { look } = board;
  let tool = MOVE;
  /** @type {(square: string | undefined, letter?: string) => void} */
  const put = (square, letter) => {
    const all = pieces();
    if (square && letter) {
      all.set(square, letter);
    } else if (square) {
      all.delete(square);
    }
    onChange();
    announce(square ? `${square}, ${pieceName(look, letter)}` : "");
  };
  const letGo = followGestures(board, {
    press(square) {
      if (tool !== MOVE) {
        put(square, tool === ERASE || pieces().get(square) === tool ? undefined : tool);
      }
      return tool !== MOVE;
    },
    mayLift: () => true,
    select: (square) => board.draw("hints", () => (square ? [board.tint(square, "selected")] : [])),
    move(from, to) {
      const letter = pieces().get(from);
      put(from);
      put(to, letter);
      return true;
    },
  });

  /** @type {(chosen: string, ariaLabel: string, face: Node | string) => HTMLElement} */
  const choice = (chosen, ariaLabel, face) => {
    const ariaPressed = String(chosen === MOVE);
    const made = h("button", { type: "button", ariaLabel, title: ariaLabel, ariaPressed }, face);
    made.onclick = () => {
      for (const each of palette.children) {
        each.ariaPressed = String(each === made);
      }
      tool = chosen;
    };
    return made;
  };
  const kinds = Object.keys(look.names);
  const choices = [...kinds.map((kind) => kind.toUpperCase()), ...kinds].map((letter) =>
    choice(letter, pieceName(look, letter), pieceIcon(look, letter)),
  );
  const tools = [MOVE, ERASE].map((name) => choice(name, name, name));
  const palette = div(`palette ${look.name.toLowerCase()}`, ...choices, ...tools);
  return { palette, letGo };
}
