// A board on which the reader moves both sides, while the engine looks on.

/** @import { Page, Visit } from "../page.js" */
/** @import { Position } from "../types.js" */
/** @import { Node } from "./tree.js" */

import { send } from "../api.js";
import { createBoard } from "../board/board.js";
import { boardFrame } from "../board/frame.js";
import { letMove } from "../board/moving.js";
import { announce, spokenMove } from "../board/speech.js";
import { boardTools, steerByKeys } from "../board/stepping.js";
import { button, div, h, remark, setText } from "../dom.js";
import { sleep } from "../page.js";
import { copy } from "../parts/dialogs.js";
import { toastFailure } from "../parts/messages.js";
import { save } from "../storage.js";
import { createAnalyst } from "./analyst.js";
import { createLoading } from "./loading.js";
import { writePgn } from "./pgn.js";
import { proofCard } from "./proof.js";
import { reviewCards } from "./review.js";
import { addMove, createTree, endOf, lineTo, pack, pathTo, promote } from "./tree.js";
import { variationList } from "./variations.js";

const RETRY_MILLIS = 1500;

/**
 * @param {Visit} visit
 * @returns {Page}
 */
export function analysisPage({ path, signal }) {
  const board = createBoard();
  const frame = boardFrame(board);
  const ending = remark();
  const comment = h("input", {
    name: "comment",
    ariaLabel: "Comment",
    placeholder: "Comment on this move",
  });
  let tree = createTree({});

  const keep = () => save("analysis", pack(tree));
  const showMoves = () => {
    list.show(tree);
    keep();
  };
  /** @type {(node: Node | undefined) => void} */
  const go = (node) => {
    if (node) {
      tree.current = node;
      board.show(node.fen, node.step);
      announce(spokenMove(board, node.parent?.fen ?? "", node.step));
      comment.value = node.comment ?? "";
      cut.disabled = !node.parent;
      raise.disabled = pathTo(node).every((each) => each.parent?.children[0] === each);
      showMoves();
      offerMoves(node);
      analyst.follow(tree);
      review.follow(tree);
    }
  };
  /** @type {(node: Node) => Promise<void>} */
  const offerMoves = async (node) => {
    allow([]);
    while (node === tree.current && !signal.aborted) {
      /** @type {Position | undefined} */
      const position = await send("POST", "club/position", lineTo(tree, node)).catch(console.debug);
      if (position && node === tree.current) {
        const { fen, check, legal, verdict } = position;
        node.result = verdict?.result;
        board.show(fen, node.step, check);
        setText(ending, verdict ? `${verdict.result}, by ${verdict.ending}` : "");
        return allow(legal);
      }
      await sleep(RETRY_MILLIS);
    }
  };

  const list = variationList(go);
  const { allow, entry } = letMove(board, (step) => go(addMove(tree.current, step)));
  const analyst = createAnalyst(board, signal, {
    go,
    onJudged: showMoves,
    showScore: frame.showScore,
  });
  const loading = createLoading((next) => {
    tree = next;
    frame.showPlayers({ ...tree, start: tree.root.fen });
    board.face(tree.facing);
    go(tree.current);
  });
  const review = reviewCards(signal, {
    go,
    open: (reviewed) => loading.open({ games: [reviewed] }),
    onMarked() {
      showMoves();
      analyst.showJudgement();
    },
  });
  const ways = {
    first: () => go(tree.root),
    back: () => go(tree.current.parent),
    forth: () => go(tree.current.children[0]),
    last: () => go(endOf(tree.current)),
  };
  const raise = button("Make main line", () => {
    promote(tree.current);
    go(tree.current);
  });
  const cut = button("Delete from here", () => {
    const { parent } = tree.current;
    parent?.children.splice(parent.children.indexOf(tree.current), 1);
    go(parent);
  });
  comment.oninput = () => {
    tree.current.comment = comment.value;
    showMoves();
  };
  document.addEventListener("keydown", steerByKeys(board, ways), { signal });
  board.element.addEventListener("turned", () => {
    tree.facing = board.facing();
    keep();
    review.follow(tree);
  });
  history.replaceState(null, "", "#/analysis");
  loading.openAt(path).catch(toastFailure);

  const actions = div(
    "row compact",
    raise,
    cut,
    button("Copy PGN", () => copy(writePgn(tree), "The PGN")),
    loading.download,
    button("Copy FEN", () => copy(tree.current.fen, "The FEN")),
  );
  const moves = h("section", { className: "card", ariaLabel: "Moves" });
  moves.append(loading.chooser, list.element, ending, comment, actions);
  const main = div("stack tight", frame.element, boardTools(board, ways, entry));
  const side = div("stack", review.result, analyst.element, moves);
  const proof = proofCard(
    () => tree,
    () => go(tree.current),
  );
  return {
    elements: [
      div("at-board", main, side),
      div("columns narrow", review.starter, loading.card, proof),
    ],
  };
}
