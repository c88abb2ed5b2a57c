// The engine's view of the position on the analysis board, and of the move that led there.

/** @import { Board } from "../board/board.js" */
/** @import { Judgement } from "../types.js" */
/** @import { Thinking } from "./engine.js" */
/** @import { Node, Tree } from "./tree.js" */

import { stream } from "../api.js";
import { showArrow } from "../board/shapes.js";
import { button, div, h, setText } from "../dom.js";
import * as format from "../format.js";
import { sleep } from "../page.js";
import { select } from "../parts/forms.js";
import { failureView } from "../parts/messages.js";
import { verdictOn } from "../review/judgements.js";
import { load, save } from "../storage.js";
import { hidingTick, netChoice, thinkingView } from "./engine.js";
import { addMove, lineTo } from "./tree.js";

/**
 * @typedef {object} Analysis
 * @property {(node: Node) => void} go
 * @property {() => void} onJudged the current move has another class
 * @property {(centipawns: number | null) => void} showScore
 */

/** @typedef {{ thinking: Thinking | null, judgement: Judgement | null }} AnalysisUpdate */

const LINES = [1, 2, 3, 4, 5];
/** A shallower search is not enough to judge a move by, so the server then searches again. */
const SOUND_DEPTH = 13;
/** Analysis waits this long, so that it skips the positions that a held key steps through. */
const SETTLE_MILLIS = 60;
const RETRY_MILLIS = 2000;

/**
 * @param {Board} board
 * @param {AbortSignal} leaving
 * @param {Analysis} analysis
 * @returns {{ element: HTMLElement, follow: (tree: Tree) => void, showJudgement: () => void }}
 */
export function createAnalyst(board, leaving, { go, onJudged, showScore }) {
  const view = thinkingView((steps) => tree && go(steps.reduce(addMove, tree.current)));
  const lines = select(
    "lines",
    LINES.map((count) => [count, format.count(count, "line")]),
    load("lines") ?? 3,
  );
  let isStopped = load("engineStopped") === true;
  const toggle = button("", () => {
    isStopped = !isStopped;
    save("engineStopped", isStopped);
    restart();
  });
  const net = netChoice("net", load("analyst") ?? "builtin-large");
  const verdict = h("p", { className: "judgement", role: "status" });
  const error = failureView("error");
  /** @type {WeakMap<Node, Thinking>} */
  let seen = new WeakMap();
  /** @type {Tree | undefined} */
  let tree;
  let working = new AbortController();

  /** @returns {number | null} the bar keeps the score before until there is a new one */
  const lastScore = () => {
    const before = !isStopped && tree?.current.parent && seen.get(tree.current.parent);
    return before ? before.lines[0].score : null;
  };
  const showHint = () => {
    const thinking = (tree && seen.get(tree.current)) ?? null;
    view.show(thinking, Number(lines.value));
    showScore(view.element.hidden ? null : (thinking?.lines[0].score ?? lastScore()));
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
    setText(toggle, isStopped ? "Start" : "Stop");
    showHint();
    showJudgement();
    await Promise.all([net.ready, sleep(SETTLE_MILLIS)]);
    // A tab that nobody looks at leaves the core to training.
    while (tree && !isStopped && !signal.aborted && !leaving.aborted && !document.hidden) {
      const node = tree.current;
      const earlier = node.parent && seen.get(node.parent);
      const [best] = earlier && earlier.depth >= SOUND_DEPTH ? earlier.lines : [];
      const before = best ? { score: best.score, best: best.uci } : null;
      try {
        const request = {
          ...lineTo(tree, node),
          net: net.list.value,
          lines: Number(lines.value),
          before,
        };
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
  lines.ariaLabel = "Lines";
  for (const list of [net.list, lines]) {
    list.onchange = () => {
      save(list === lines ? "lines" : "analyst", list.value);
      seen = new WeakMap();
      list.blur();
      restart();
    };
  }
  const hide = hidingTick(view.element, "Hide the hint", "hideHint", showHint);
  document.addEventListener("visibilitychange", restart, { signal: leaving });
  leaving.addEventListener("abort", () => working.abort());
  return {
    element: h(
      "section",
      { className: "card close", ariaLabel: "Engine" },
      div("row compact middle", toggle, net.list, lines, hide),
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
function sentence({ judgement, parent, step }) {
  return judgement && parent && step ? verdictOn(parent.fen, step.san, judgement) : "";
}
