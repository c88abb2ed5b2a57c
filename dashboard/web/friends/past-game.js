// One game of a room, with its review and the reader's note.

/** @import { Game, Review } from "../types.js" */

import { get, send } from "../api.js";
import { createBoard } from "../board/board.js";
import { boardFrame } from "../board/frame.js";
import { outcome } from "../board/game.js";
import { moveList } from "../board/move-list.js";
import { showArrow } from "../board/shapes.js";
import { boardTools, moveName, steerByKeys } from "../board/stepping.js";
import { button, div, h, setText } from "../dom.js";
import * as format from "../format.js";
import { repeat } from "../page.js";
import { card } from "../parts/card.js";
import { copy } from "../parts/dialogs.js";
import { field, form, select } from "../parts/forms.js";
import { REVIEW_TIMES, reviewFigures } from "../review/figures.js";
import { SIGNS, verdictOn } from "../review/judgements.js";

const POLL_MILLIS = 1000;

/**
 * @param {string} room
 * @param {number} id
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement[]>}
 */
export async function pastGamePage(room, id, signal) {
  const path = `rooms/${room}/games/${id}`;
  /** @type {[{ game: Game, note: string }, { you: string }]} */
  const [{ game, note }, { you }] = await Promise.all([get(path), get(`rooms/${room}`)]);
  const own = game.white === you ? "white" : "black";
  const board = createBoard();
  const frame = boardFrame(board);
  const caption = h("p", { className: "judgement", role: "status" });
  /** @type {Review | null} */
  let review = null;
  let shown = 0;

  const list = moveList(board, (ply) => {
    const { score = null, judgement = null } = review?.marks[ply] ?? {};
    const move = game.moves[ply - 1];
    const before = game.moves[ply - 2]?.fen ?? game.start;
    shown = ply;
    board.showPly(game, ply);
    frame.showScore(score);
    showArrow(board, judgement && SIGNS[judgement.class] ? judgement.preferred?.uci : undefined);
    const about = judgement ? verdictOn(before, move.san, judgement) : `${moveName(game, ply)}.`;
    caption.className = `judgement ${judgement?.class ?? ""}`;
    setText(caption, move ? `${about} It took ${format.thinkingTime(move.millis)}.` : "");
    result.hidden = !review;
    if (review) {
      figures.show(review, own, ply);
    }
  });
  const figures = reviewFigures(signal, list.go);
  const result = h("section", { className: "card", ariaLabel: "Review" }, figures.element);
  /** @type {(newer: Review | null) => void} */
  const take = (newer) => {
    review = newer;
    list.show(game, shown, (ply) => {
      const judged = newer?.marks[ply]?.judgement?.class;
      return judged ? [SIGNS[judged], judged] : ["", ""];
    });
  };
  frame.showPlayers(game);
  board.face(own);
  take(null);
  document.addEventListener("keydown", steerByKeys(board, list.ways), { signal });
  // The other player may begin a review, too.
  repeat(POLL_MILLIS, signal, async () => {
    const newer = review?.running === false ? review : await get(`${path}/review`);
    if (JSON.stringify(newer) !== JSON.stringify(review)) {
      take(newer);
    }
  });

  const millis = select("millis", REVIEW_TIMES, 1000);
  const begin = form([field("Time a move", millis)], "Review", async () => {
    take(await send("POST", `${path}/review`, { millis: Number(millis.value) }));
    window.scrollTo(0, 0);
  });
  const starter = card("Ask the engine", { about: "Both of you see its review." }, begin);
  starter.hidden = !game.position.verdict;
  const pgn = button("Copy PGN", () => copy(game.pgn, "The PGN"));
  const about = outcome(game, game.position.verdict);
  const replay = card("Replay", { about, tools: [pgn] }, list.element, caption);
  const main = div("stack tight", frame.element, boardTools(board, list.ways));
  return [
    div("at-board", main, div("stack", result, replay, starter)),
    noteCard(path, note, signal),
  ];
}

/**
 * @param {string} path
 * @param {string} note
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
function noteCard(path, note, signal) {
  const text = h("textarea", {
    name: "note",
    ariaLabel: "Note",
    value: note,
    rows: 4,
    maxLength: 10_000,
  });
  let saved = note;
  const write = form([text], "Save", async () => {
    const typed = text.value;
    await send("PUT", `${path}/note`, { text: typed });
    saved = typed;
    return "The note is saved.";
  });
  // Whoever leaves without saving loses nothing.
  text.onchange = () => write.requestSubmit();
  window.addEventListener(
    "beforeunload",
    (event) => text.value !== saved && event.preventDefault(),
    { signal },
  );
  return card("Note", { about: "Only you see it." }, write);
}
