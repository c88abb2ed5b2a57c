// A game of Janggi against an engine. The browser keeps it; the server knows the rules.

/** @import { Moves, Position, Step } from "../types.js" */
/** @import { GameConfig } from "./config.js" */
/** @import { Branch } from "./tree.js" */

import { send } from "../api.js";
import { createBoard } from "../board/board.js";
import { sideToMoveOf } from "../board/fen.js";
import { JANGGI } from "../board/janggi.js";
import { letMove } from "../board/moving.js";
import { boardTools, moveList, steerByKeys } from "../board/stepping.js";
import { button, div, h } from "../dom.js";
import { cause } from "../format.js";
import { card } from "../parts/card.js";
import { confirm } from "../parts/dialogs.js";
import { load, save } from "../storage.js";

/** @typedef {GameConfig & Moves} Game */

const WINNERS = new Map([
  ["1-0", "Cho wins"],
  ["0-1", "Han wins"],
]);

/**
 * @param {(fen: string, tree: Branch[]) => void} onTree
 * @param {AbortSignal} signal
 * @returns {{ board: SVGElement, card: HTMLElement, begin: (config: GameConfig) => Promise<void> }}
 */
export function createGame(onTree, signal) {
  const board = createBoard(JANGGI);
  const state = h("span", { role: "status" }, "Choose an opponent, and press Play.");
  /** @type {Game | null} */
  let game = load("janggi");
  /** @type {Position | undefined} the last, once the server has told it */
  let position;
  let shownPly = 0;

  /** @type {(step: Step | undefined) => void} */
  const play = (step) => {
    if (game && step) {
      change({ ...game, moves: [...game.moves, step] });
    }
  };
  const allow = letMove(board, play);
  const pass = button("Pass", () => play(position?.legal.find(isPass)));
  const takeBack = button("Take back", () => {
    if (game) {
      change({ ...game, moves: game.moves.slice(0, yourLastPly(game)) });
    }
  });
  const again = button("Try again", () => game && change(game));
  const offerMoves = () => {
    const isYours = position?.turn === game?.you && shownPly === game?.moves.length;
    const legal = (isYours && position?.legal) || [];
    allow(legal.filter((step) => !isPass(step)));
    pass.disabled = !legal.some(isPass);
    takeBack.disabled = !game || yourLastPly(game) < 0;
  };
  const list = moveList((ply) => {
    shownPly = ply;
    board.showPly(game ?? { start: JANGGI.start, moves: [] }, ply);
    offerMoves();
  });

  /** @type {(next: Game) => Promise<void>} an answer about an earlier game is dropped */
  const change = async (next) => {
    game = next;
    position = undefined;
    again.hidden = true;
    save("janggi", next);
    list.show(next, next.moves.length);
    const isCurrent = () => game === next && !signal.aborted;
    const line = { start: next.start, moves: next.moves.map(({ uci }) => uci) };
    try {
      /** @type {Position} */
      const reached = await send("POST", "club/janggi/position", line);
      if (!isCurrent()) {
        return;
      }
      position = reached;
      state.textContent = describe(reached, next);
      offerMoves();
      if (!reached.verdict && reached.turn !== next.you) {
        const { player, simulations } = next;
        const reply = await send("POST", "club/janggi/reply", { line, player, simulations });
        if (isCurrent()) {
          onTree(reached.fen, reply.tree);
          play(reply.step);
        }
      }
    } catch (failure) {
      if (isCurrent()) {
        state.textContent = cause(failure);
        again.hidden = false;
      }
    }
  };

  again.hidden = true;
  offerMoves();
  if (game) {
    board.face(game.you);
    change(game);
  }
  const steer = steerByKeys(list.ways);
  /** @type {(event: KeyboardEvent) => void} a replay that has the focus takes the keys itself */
  const onKey = (event) => {
    if (!document.activeElement?.closest(".replay")) {
      steer(event);
    }
  };
  window.addEventListener("keydown", onKey, { signal });
  const tools = [boardTools(board, list.ways), div("row", pass, takeBack, again)];
  return {
    board: board.element,
    card: card("Game", { about: state }, list.element, ...tools),
    async begin(config) {
      const isGoing = game && game.moves.length > 1 && !position?.verdict;
      if (!isGoing || (await confirm("Leave this game?", "It is not kept.", "Leave it"))) {
        board.face(config.you);
        change({ ...config, moves: [] });
        window.scrollTo(0, 0);
      }
    },
  };
}

/**
 * @param {Step} step
 * @returns {boolean}
 */
function isPass({ san }) {
  return san === "pass";
}

/**
 * @param {Game} game
 * @returns {number} −1 before your first move
 */
function yourLastPly({ moves, you }) {
  return moves.findLastIndex(({ fen }) => sideToMoveOf(fen) !== you);
}

/**
 * @param {Position} position
 * @param {Game} game
 * @returns {string}
 */
function describe({ verdict, turn, check }, { you }) {
  if (verdict) {
    return `${WINNERS.get(verdict.result) ?? "A draw"}, by ${verdict.ending}.`;
  }
  return turn === you ? `Your move${check ? ": you are in check" : ""}.` : "Thinking…";
}
