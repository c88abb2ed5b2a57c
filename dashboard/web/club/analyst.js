// The engine's view of the position on the analysis board, and of the move that led there.

/** @import { Board } from "../board/board.js" */
/** @import { Judgement } from "../types.js" */
/** @import { Thinking } from "./engine.js" */
/** @import { Node, Tree } from "./tree.js" */

import { stream } from "../api.js";
import { showArrow } from "../board/board.js";
import { numbered } from "../board/fen.js";
import { div, h, setText } from "../dom.js";
import { sleep } from "../page.js";
import { card } from "../parts/card.js";
import { failureView } from "../parts/messages.js";
import { load, save } from "../storage.js";
import { hidingTick, netChoice, thinkingView } from "./engine.js";
import { lineTo, nameOf } from "./tree.js";

/** @typedef {{ thinking: Thinking | null, judgement: Judgement | null }} AnalysisUpdate */

const LINES = 3;
/** A shallower search is not enough to judge a move by, so the server then searches again. */
const SOUND_DEPTH = 13;
/** Analysis waits this long, so that it skips the positions that a held key steps through. */
const SETTLE_MILLIS = 60;
const RETRY_MILLIS = 2000;
const VERDICTS = {
  best: "is the best move",
  good: "is good",
  inaccuracy: "is an inaccuracy",
  mistake: "is a mistake",
  blunder: "is a blunder",
};

/**
 * @param {Board} board
 * @param {AbortSignal} leaving
 * @param {() => void} onJudged the current move has another class
 * @returns {{ element: HTMLElement, follow: (tree: Tree) => void, showJudgement: () => void }}
 */
export function createAnalyst(board, leaving, onJudged) {
  const view = thinkingView(LINES);
  const net = netChoice("net", load("analyst"));
  const verdict = h("p", { className: "judgement", role: "status" });
  const error = failureView("error");
  /** @type {WeakMap<Node, Thinking>} */
  let seen = new WeakMap();
  /** @type {Tree | undefined} */
  let tree;
  let working = new AbortController();

  const showHint = () => {
    const thinking = (tree && seen.get(tree.current)) ?? null;
    view.show(thinking);
    showArrow(board, view.element.hidden ? undefined : thinking?.lines[0].uci);
  };
  const showJudgement = () => {
    verdict.className = `judgement ${tree?.current.judgement?.class ?? ""}`;
    setText(verdict, tree ? sentence(tree.current) : "");
  };
  /** @type {(node: Node, update: AnalysisUpdate) => void} */
  const take = (node, { thinking, judgement }) => {
    error.clear();
    if (thinking && thinking.depth >= (seen.get(node)?.depth ?? 0)) {
      seen.set(node, thinking);
      showHint();
    }
    const isNews = JSON.stringify(judgement) !== JSON.stringify(node.judgement);
    if (
      judgement &&
      isNews &&
      !node.judgement?.isReviewed &&
      seen.get(node) === (thinking ?? undefined)
    ) {
      node.judgement = judgement;
      showJudgement();
      onJudged();
    }
  };
  const restart = async () => {
    working.abort();
    working = new AbortController();
    const signal = working.signal;
    showHint();
    showJudgement();
    await Promise.all([net.ready, sleep(SETTLE_MILLIS)]);
    // A tab that nobody looks at leaves the core to training.
    while (tree && !signal.aborted && !leaving.aborted && !document.hidden) {
      const node = tree.current;
      const earlier = node.parent && seen.get(node.parent);
      const [best] = earlier && earlier.depth >= SOUND_DEPTH ? earlier.lines : [];
      const before = best ? { score: best.score, best: best.uci } : null;
      try {
        const request = { ...lineTo(tree, node), net: net.list.value, before };
        return await stream("club/analysis", request, signal, (update) => take(node, update));
      } catch (failure) {
        if (!signal.aborted) {
          error.show(failure);
          await sleep(RETRY_MILLIS);
        }
      }
    }
  };

  net.list.ariaLabel = "Net";
  net.list.onchange = () => {
    save("analyst", net.list.value);
    seen = new WeakMap();
    net.list.blur();
    restart();
  };
  const hide = hidingTick(view.element, "Hide the hint", "hideHint", showHint);
  document.addEventListener("visibilitychange", restart, { signal: leaving });
  leaving.addEventListener("abort", () => working.abort());
  return {
    element: card(
      "Engine",
      { about: "Scores are for White." },
      div("row apart", net.list, hide),
      view.element,
      verdict,
      error.element,
    ),
    follow(changed) {
      tree = changed;
      restart();
    },
    showJudgement,
  };
}

/**
 * @param {Node} node
 * @returns {string}
 */
function sentence(node) {
  const { judgement, parent } = node;
  if (!judgement || !parent) {
    return "";
  }
  const better = judgement.preferred && numbered(parent.fen, judgement.preferred.san);
  return `${nameOf({ ...node, judgement: undefined })} ${VERDICTS[judgement.class]}.${better ? ` The engine preferred ${better}.` : ""}`;
}
