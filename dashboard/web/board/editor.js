// Setting a position up by hand.

/** @import { Position } from "../types.js" */

import { button, div, remark } from "../dom.js";
import { dialog } from "../parts/dialogs.js";
import { field, form, select, tick } from "../parts/forms.js";
import { createBoard } from "./board.js";
import { letEdit } from "./editing.js";
import { FILES, piecesOf, placement, START, sideToMoveOf } from "./fen.js";

/** @typedef {(fen: string) => Promise<Position>} Examine fails if there is no such position */

/** @type {[right: string, label: string, king: string, rook: string][]} */
const CASTLINGS = [
  ["K", "White O-O", "e1", "h1"],
  ["Q", "White O-O-O", "e1", "a1"],
  ["k", "Black O-O", "e8", "h8"],
  ["q", "Black O-O-O", "e8", "a8"],
];

/**
 * Only the pieces and the side to move are taken from `fen`: every right must be ticked.
 * @param {string} fen
 * @param {Examine} examine
 * @param {(fen: string) => void} onDone
 * @returns {void}
 */
export function openEditor(fen, examine, onDone) {
  const board = createBoard();
  const rights = div("row");
  const written = remark();
  const sideToMove = select(
    "side_to_move",
    [
      ["white", "White"],
      ["black", "Black"],
    ],
    sideToMoveOf(fen),
  );
  /** @type {Set<string>} */
  const ticked = new Set();
  let pieces = piecesOf(fen);

  const update = () => {
    const possible = possibleRights(pieces, sideToMove.value === "white");
    for (const right of [...ticked].filter((each) => !possible.has(each))) {
      ticked.delete(right);
    }
    if ([...possible.values()].join("") !== rights.textContent) {
      rights.replaceChildren(...[...possible].map(([right, label]) => box(right, label)));
    }
    for (const input of rights.querySelectorAll("input")) {
      input.checked = ticked.has(input.name);
    }
    const castling = CASTLINGS.map(([right]) => right).filter((right) => ticked.has(right));
    const passed = [...ticked].find(isSquare) ?? "-";
    written.textContent = `${placement(pieces, board.look)} ${sideToMove.value[0]} ${castling.join("") || "-"} ${passed} 0 1`;
    board.show(written.textContent);
  };
  /** @type {(right: string, label: string) => HTMLElement} */
  const box = (right, label) =>
    tick(right, label, false, (isTicked) => {
      // One pawn at most has just moved.
      for (const other of [...ticked].filter((each) => isSquare(each) && isSquare(right))) {
        ticked.delete(other);
      }
      ticked[isTicked ? "add" : "delete"](right);
      update();
    });
  const { palette, letGo } = letEdit(board, () => pieces, update);
  /** @type {(start: string) => void} */
  const reset = (start) => {
    pieces = piecesOf(start);
    letGo();
    update();
  };
  sideToMove.onchange = update;
  update();

  const use = form([button("Cancel", () => opened.close())], "Use this position", async () => {
    onDone((await examine(written.textContent ?? "")).fen);
    opened.close();
  });
  const side = div(
    "stack",
    palette,
    div(
      "row",
      field("To move", sideToMove),
      button("Clear", () => reset("")),
      button("Usual start", () => reset(START)),
    ),
    rights,
    written,
    use,
  );
  const opened = dialog("Board editor", div("editor", board.element, side));
}

/**
 * @param {string} right
 * @returns {boolean} whether it is one to take en passant
 */
function isSquare(right) {
  return right.length === 2;
}

/**
 * @param {Map<string, string>} pieces
 * @param {boolean} isWhiteToMove
 * @returns {Map<string, string>} the label of each right that these pieces could have
 */
function possibleRights(pieces, isWhiteToMove) {
  const rights = new Map();
  for (const [right, label, king, rook] of CASTLINGS) {
    if (`${pieces.get(king)}${pieces.get(rook)}` === (king === "e1" ? "KR" : "kr")) {
      rights.set(right, label);
    }
  }
  const own = isWhiteToMove ? "P" : "p";
  const enemy = isWhiteToMove ? "p" : "P";
  const rank = isWhiteToMove ? "5" : "4";
  const passed = isWhiteToMove ? "6" : "3";
  const home = isWhiteToMove ? "7" : "2";
  [...FILES].forEach((file, index) => {
    const isBeside = [-1, 1].some((way) => pieces.get(FILES[index + way] + rank) === own);
    const hasJumped =
      pieces.get(file + rank) === enemy && !pieces.has(file + passed) && !pieces.has(file + home);
    if (isBeside && hasJumped) {
      rights.set(file + passed, `En passant on ${file}${passed}`);
    }
  });
  return rights;
}
