// Tsume shogi: a problem on a board, its solution, and stepping through that.

/** @import { Page, Visit } from "../page.js" */
/** @import { Moves, Proof } from "../types.js" */

import { send } from "../api.js";
import { createBoard } from "../board/board.js";
import { ownerOf } from "../board/fen.js";
import { pieceIcon } from "../board/look.js";
import { moveList } from "../board/move-list.js";
import { letDraw } from "../board/shapes.js";
import { SHOGI } from "../board/shogi.js";
import { pieceName } from "../board/speech.js";
import { boardTools, steerByKeys } from "../board/stepping.js";
import { div, h, setText } from "../dom.js";
import { card } from "../parts/card.js";
import { field, form, solverSeconds } from "../parts/forms.js";
import { setUp } from "./setup.js";
import { readSfen } from "./sfen.js";

/**
 * @param {Visit} visit
 * @returns {Page}
 */
export function tsumePage({ signal }) {
  const board = createBoard(SHOGI);
  const hands = { white: div("name"), black: div("name") };
  const frame = div("framed shogi", hands.black, div("eval-bar idle"), board.element, hands.white);
  const verdict = h("p", { className: "state", role: "status" });
  /** @type {Moves} */
  let solution = { start: SHOGI.start, moves: [] };
  let shownPly = 0;

  const list = moveList(
    board,
    (ply) => {
      shownPly = ply;
      board.showPly(solution, ply);
      hands.white.replaceChildren(...hand(board.fen(), "white"));
      hands.black.replaceChildren(...hand(board.fen(), "black"));
    },
    // In shogi each ply has a number.
    (entries) =>
      entries.flatMap(({ move }, index) =>
        index % 2 ? [move] : [h("span", { className: "move-number" }, String(index + 1)), move],
      ),
  );
  // An edit is to the problem, so the board must show the problem first.
  board.element.addEventListener(
    "pointerdown",
    ({ button }) => button === 0 && shownPly > 0 && list.go(0),
  );
  const { paste, edit } = setUp(board, (start) => {
    solution = { start, moves: [] };
    setText(verdict, "");
    list.show(solution, 0);
  });
  const seconds = solverSeconds();
  const solve = form([field("At most", seconds)], "Solve", async () => {
    const asked = solution;
    setText(verdict, "Solving…");
    const request = { sfen: asked.start, seconds: Number(seconds.value) };
    /** @type {Proof} */
    const proof = await send("POST", "club/tsume/proof", request).finally(() =>
      setText(verdict, ""),
    );
    if (solution === asked) {
      solution = { start: asked.start, moves: proof.line };
      setText(verdict, sentence(proof));
      list.show(solution, 0);
    }
  });
  letDraw(board);
  board.element.addEventListener("turned", () => {
    frame.dataset.facing = board.facing();
  });
  document.addEventListener("keydown", steerByKeys(board, list.ways), { signal });
  const main = div("stack tight", frame, boardTools(board, list.ways));
  const problem = card("Problem", {}, paste, solve, verdict, list.element);
  return { elements: [div("at-board", main, div("stack", problem, edit))] };
}

/**
 * @param {string} sfen
 * @param {"white" | "black"} side
 * @returns {HTMLElement[]}
 */
function hand(sfen, side) {
  const own = Object.entries(readSfen(sfen).hands).filter(([letter]) => ownerOf(letter) === side);
  const held = own.map(([letter, count]) => {
    const icon = pieceIcon(SHOGI, letter.toUpperCase());
    const ariaLabel = `${count} ${pieceName(SHOGI, letter)}`;
    return h(
      "span",
      { className: "held", role: "img", ariaLabel },
      icon,
      count > 1 ? String(count) : "",
    );
  });
  return [h("strong", {}, SHOGI.sides[side]), ...held];
}

/**
 * @param {Proof} proof
 * @returns {string}
 */
function sentence({ result, plies, shortest }) {
  if (plies === null) {
    return result === "no_mate" ? "There is no mate." : "No mate was found in that time.";
  }
  const length = `${plies} ${plies === 1 ? "ply" : "plies"}`;
  return shortest ? `Mate in ${length}, and no sooner.` : `Mate in at most ${length}.`;
}
