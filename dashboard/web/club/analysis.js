// A board on which the reader moves both sides, while the engine looks on.

/** @import { Page, Visit } from "../page.js" */
/** @import { Position, Transcript } from "../types.js" */
/** @import { Node, Tree } from "./tree.js" */

import { get, send } from "../api.js";
import { createBoard } from "../board/board.js";
import { openEditor } from "../board/editor.js";
import { letMove } from "../board/moving.js";
import { boardTools, markCurrent, moveButton, steerByKeys } from "../board/stepping.js";
import { button, div, h, remark, setText } from "../dom.js";
import { sleep } from "../page.js";
import { card } from "../parts/card.js";
import { copy } from "../parts/dialogs.js";
import { field, form } from "../parts/forms.js";
import { toastFailure } from "../parts/messages.js";
import { load, save } from "../storage.js";
import { createAnalyst } from "./analyst.js";
import { examine } from "./engine.js";
import { proofCard } from "./proof.js";
import { reviewCard } from "./review.js";
import {
  addMove,
  createTree,
  endOf,
  lineTo,
  pack,
  pathTo,
  pgnOf,
  promote,
  unpack,
  write,
} from "./tree.js";

const RETRY_MILLIS = 1500;
/** The server takes no larger file. */
const MAX_FILE_BYTES = 2 << 20;

/**
 * @param {Visit} visit
 * @returns {Page}
 */
export function analysisPage({ path, signal }) {
  const board = createBoard();
  const list = div("moves");
  const players = h("span", {});
  const ending = remark();
  let tree = unpack(load("analysis"));
  /** @type {Map<Node, HTMLElement>} */
  const buttons = new Map();

  const keep = () => save("analysis", pack(tree));
  const showMoves = () => {
    buttons.clear();
    const moves = write(tree.root.children[0], {
      move(node, text) {
        const made = moveButton(text, node.judgement?.class ?? "", () => go(node));
        buttons.set(node, made);
        return made;
      },
      variation: (inner) => div("variation", ...inner),
    });
    list.replaceChildren(...moves);
    markCurrent(list, buttons.get(tree.current));
    keep();
  };
  /** @type {(node: Node | undefined) => void} */
  const go = (node) => {
    if (node) {
      tree.current = node;
      board.show(node.fen, node.step);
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
        board.show(fen, node.step, check);
        setText(ending, verdict ? `${verdict.result}, by ${verdict.ending}` : "");
        return allow(legal);
      }
      await sleep(RETRY_MILLIS);
    }
  };
  /** @type {(next: Tree) => void} */
  const open = (next) => {
    if (next !== tree && tree.root.children.length > 0) {
      save("earlierAnalysis", pack(tree));
    }
    tree = next;
    earlier.disabled = !load("earlierAnalysis");
    const { white, black } = tree;
    setText(
      players,
      white || black ? `${white || "?"} – ${black || "?"}` : "Another move opens a variation.",
    );
    board.face(tree.facing);
    go(tree.current);
  };

  const allow = letMove(board, (step) => go(addMove(tree.current, step)));
  const analyst = createAnalyst(board, signal, showMoves);
  const review = reviewCard(signal, {
    go,
    open,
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
  const earlier = button("Earlier analysis", () => open(unpack(load("earlierAnalysis"))));
  document.addEventListener("keydown", steerByKeys(ways), { signal });
  board.element.addEventListener("turned", () => {
    tree.facing = board.facing();
    keep();
    review.follow(tree);
  });

  open(tree);
  if (path[0] === "game") {
    history.replaceState(null, "", "#/analysis");
    get(`club/games/${Number(path[1])}`).then(
      (/** @type {Transcript} */ game) =>
        open(createTree(game, game.black === "You" ? "black" : "white")),
      toastFailure,
    );
  }
  const actions = div(
    "row compact",
    raise,
    cut,
    button("Copy PGN", () => copy(pgnOf(tree), "The PGN")),
    button("Copy FEN", () => copy(tree.current.fen, "The FEN")),
  );
  const others = [
    button("Usual start", () => open(createTree({}))),
    button("Board editor", () =>
      openEditor(tree.current.fen, examine, (start) => open(createTree({ start }))),
    ),
    earlier,
  ];
  const side = div(
    "stack",
    analyst.element,
    card("Moves", { about: players }, list, ending, actions),
    proofCard(
      () => tree,
      () => go(tree.current),
    ),
    card("Load", {}, div("row compact", ...others), loadForm(open)),
  );
  const main = div("stack tight", board.element, boardTools(board, ways));
  return { elements: [div("at-board", main, side), review.element] };
}

/**
 * @param {(tree: Tree) => void} open
 * @returns {HTMLElement}
 */
function loadForm(open) {
  const text = h("textarea", { name: "text", rows: 2, spellcheck: false, autocapitalize: "off" });
  const file = h("input", { name: "file", type: "file", hidden: true });
  const fields = [
    div("wide", field("A FEN or a PGN", text)),
    file,
    button("Open a file", () => file.click()),
  ];
  const made = form(fields, "Load", async () => {
    // Only the first game is read, so the start of a large file is enough.
    const given = (file.files?.[0] ?? new Blob([text.value])).slice(0, MAX_FILE_BYTES);
    const read = send("POST", "club/read", given).finally(() => {
      file.value = "";
    });
    open(createTree(await read));
    made.reset();
    window.scrollTo(0, 0);
  });
  file.onchange = () => made.requestSubmit();
  return made;
}
