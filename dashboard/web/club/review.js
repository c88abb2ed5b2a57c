// Having a whole game judged, and the reviews that are stored.

/** @import { Review } from "../types.js" */
/** @import { Node, Tree } from "./tree.js" */

import { get, send } from "../api.js";
import { button, div, h } from "../dom.js";
import * as format from "../format.js";
import { repeat } from "../page.js";
import { card } from "../parts/card.js";
import { confirm } from "../parts/dialogs.js";
import { field, form, select } from "../parts/forms.js";
import { toastFailure } from "../parts/messages.js";
import { REVIEW_TIMES, reviewFigures } from "../review/figures.js";
import { netChoice } from "./engine.js";
import { createTree, endOf, lineTo } from "./tree.js";

/** @typedef {{ go: (node?: Node) => void, open: (tree: Tree) => void, onMarked: () => void }} Analysis */

const POLL_MILLIS = 500;

/**
 * @param {AbortSignal} signal
 * @param {Analysis} analysis
 * @returns {{ result: HTMLElement, starter: HTMLElement, follow: (tree: Tree) => void }}
 */
export function reviewCards(signal, { go, open, onMarked }) {
  let tree = createTree({});
  /** @type {Review | undefined} */
  let review;
  const figures = reviewFigures(signal, (ply) => review && go(nodesOf(tree, review)[ply]));
  const stored = h("select", { name: "stored" });
  const remove = button("Delete this review", async () => {
    if (await confirm("Delete this review?", "The game stays on the board.", "Delete")) {
      await send("DELETE", `club/reviews/${tree.review}`).then(() => take(undefined), toastFailure);
      listStored();
    }
  });
  const result = h(
    "section",
    { className: "card", ariaLabel: "Review", hidden: true },
    figures.element,
  );

  const show = () => {
    const shown = review?.id === tree.review ? review : undefined;
    result.hidden = !shown;
    remove.hidden = !shown;
    stored.value = String(shown?.id ?? "");
    if (shown) {
      figures.show(shown, tree.facing, nodesOf(tree, shown).indexOf(tree.current));
    }
  };
  /** @type {(newer: Review | undefined) => void} */
  const take = (newer) => {
    review = newer;
    tree.review = newer?.id;
    for (const [ply, node] of newer ? nodesOf(tree, newer).entries() : []) {
      const judgement = newer?.marks[ply]?.judgement;
      node.judgement = judgement ? { ...judgement, isReviewed: true } : node.judgement;
    }
    onMarked();
    show();
  };
  const listStored = () =>
    get("club/reviews").then((/** @type {Review[]} */ all) => {
      const options = all.map((each) => new Option(title(each), String(each.id)));
      stored.replaceChildren(new Option(all.length ? "Choose one" : "None yet", ""), ...options);
      // It may have been deleted elsewhere.
      tree.review = all.find(({ id }) => id === tree.review)?.id;
      show();
    }, console.debug);
  stored.onchange = () =>
    stored.value &&
    get(`club/reviews/${stored.value}`).then((/** @type {Review} */ chosen) => {
      open(createTree(chosen.game, chosen.black === "You" ? "black" : "white"));
      take(chosen);
      stored.blur();
      window.scrollTo(0, 0);
    }, toastFailure);
  listStored().then(() =>
    repeat(POLL_MILLIS, signal, async () => {
      const id = tree.review;
      if (id !== undefined && (review?.id !== id || review.running)) {
        const newer = await get(`club/reviews/${id}`);
        if (tree.review === id) {
          take(newer);
        }
      }
    }),
  );

  const reviewer = netChoice("reviewer", "builtin-large", ["stockfish", "Stockfish"]);
  const millis = select("millis", REVIEW_TIMES, 200);
  const fields = [field("Reviewer", reviewer.list), field("Time a move", millis)];
  const begin = form(fields, "Review the main line", async () => {
    await reviewer.ready;
    const game = { ...lineTo(tree, endOf(tree.root)), white: tree.white, black: tree.black };
    const request = { ...game, reviewer: reviewer.list.value, millis: Number(millis.value) };
    take(await send("POST", "club/reviews", request));
    window.scrollTo(0, 0);
    await listStored();
  });
  const about = "Each move is classed by the winning chances that it gave away.";
  return {
    result,
    starter: card(
      "Review a game",
      { about },
      begin,
      div("row grows", field("Stored reviews", stored), remove),
    ),
    follow(changed) {
      tree = changed;
      show();
    },
  };
}

/**
 * @param {Tree} tree
 * @param {Review} review
 * @returns {Node[]} the start and each reviewed move, as far as the tree still has them
 */
function nodesOf({ root }, { game }) {
  const nodes = [root];
  for (const { uci } of game.moves) {
    const next = nodes.at(-1)?.children.find(({ step }) => step?.uci === uci);
    if (!next) {
      break;
    }
    nodes.push(next);
  }
  return nodes;
}

/**
 * @param {Review} review
 * @returns {string}
 */
function title({ white, black, reviewer, time }) {
  return `${white || "?"} – ${black || "?"}, by ${reviewer}, ${format.moment(time)}`;
}
