// A game of Janggi against an engine. The browser keeps it; the server knows the rules.

/** @import { Moves, Position, Step } from "../types.js" */
/** @import { GameConfig } from "./config.js" */
/** @import { Branch } from "./tree.js" */

import { send } from "../api.js";
import { createBoard } from "../board/board.js";
import { sideToMoveOf } from "../board/fen.js";
import { boardFrame } from "../board/frame.js";
import { JANGGI } from "../board/janggi.js";
import { moveList } from "../board/move-list.js";
import { letMove } from "../board/moving.js";
import { boardTools, steerByKeys } from "../board/stepping.js";
import { button, div, h, remark, setText } from "../dom.js";
import { cause } from "../format.js";
import { card } from "../parts/card.js";
import { confirm } from "../parts/dialogs.js";
import { load, save } from "../storage.js";

/**
 * The values are the engine's evaluations, from −1 to 1 for Cho, by the plies played with its move.
 * @typedef {GameConfig & Moves & { hasResigned?: boolean, values?: Record<number, number> }} Game
 */

/**
 * @typedef {object} GameView
 * @property {HTMLElement} board
 * @property {HTMLElement} card
 * @property {(config: GameConfig) => Promise<void>} begin
 * @property {(config: GameConfig) => void} propose shows a game that the first move begins, unless one is going
 */

const WINNERS = new Map([
  ["1-0", "Cho wins"],
  ["0-1", "Han wins"],
]);

/**
 * @param {(fen: string, tree: Branch[]) => void} onTree
 * @param {AbortSignal} signal
 * @returns {GameView}
 */
export function createGame(onTree, signal) {
  const board = createBoard(JANGGI);
  const frame = boardFrame(board);
  const state = h("span", { role: "status" });
  const evaluation = remark();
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
  const { allow, entry } = letMove(board, play);
  const pass = button("Pass", () => play(position?.legal.find(isPass)));
  const takeBack = button("Take back", () => {
    if (game) {
      onTree(game.start, []);
      change({ ...game, hasResigned: false, moves: game.moves.slice(0, yourLastPly(game)) });
    }
  });
  const resign = button("Resign", async () => {
    if ((await confirm("Resign this game?", "It counts as a loss.", "Resign")) && game) {
      change({ ...game, hasResigned: true });
    }
  });
  const again = button("Try again", () => game && change(game));
  const isOver = () => !!(game?.hasResigned || position?.verdict);
  const offerMoves = () => {
    const isOpen = !isOver() && shownPly === game?.moves.length;
    const turn = sideToMoveOf(board.fen());
    const legal = (isOpen && turn === game?.you && position?.legal) || [];
    pass.disabled = !legal.some(isPass);
    takeBack.disabled = !game || yourLastPly(game) < 0;
    resign.disabled = isOver() || !game?.moves.length;
    frame.showTurn(isOpen ? turn : undefined);
    allow(legal, isOpen && legal.length === 0 ? game?.you : undefined);
  };
  const showEvaluation = () => {
    const isAfterYours = sideToMoveOf(board.fen()) !== game?.you;
    const value = game?.values?.[shownPly - Number(isAfterYours)];
    const share = value === undefined ? null : (1 + value) / 2;
    const text =
      share === null ? "" : `The engine expects Cho to score ${Math.round(100 * share)}%.`;
    frame.showShare(share, text);
    setText(evaluation, text);
  };
  const list = moveList(board, (ply) => {
    shownPly = ply;
    board.showPly(game ?? { start: JANGGI.start, moves: [] }, ply);
    showEvaluation();
    offerMoves();
  });

  /** @type {(next: Game) => Promise<void>} an answer about an earlier game is dropped */
  const change = async (next) => {
    game = next;
    position = undefined;
    again.hidden = true;
    save("janggi", next);
    frame.showPlayers({ start: next.start, [next.you]: `You (${JANGGI.sides[next.you]})` });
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
      if (!isOver() && reached.turn !== next.you) {
        const { player, simulations } = next;
        const { step, tree, value } = await send("POST", "club/janggi/reply", {
          line,
          player,
          simulations,
        });
        if (isCurrent()) {
          const moves = [...next.moves, step];
          const forCho = value === null ? undefined : next.you === "white" ? -value : value;
          onTree(reached.fen, tree);
          change({ ...next, moves, values: { ...next.values, [moves.length]: forCho } });
        }
      }
    } catch (failure) {
      if (isCurrent()) {
        state.textContent = cause(failure);
        again.hidden = false;
      }
    }
  };
  /** @type {(config: GameConfig) => void} */
  const start = (config) => {
    board.face(config.you);
    onTree(config.start, []);
    change({ ...config, moves: [] });
  };

  again.hidden = true;
  offerMoves();
  if (game) {
    board.face(game.you);
    change(game);
  }
  window.addEventListener("keydown", steerByKeys(board, list.ways), { signal });
  const buttons = div("row compact", pass, takeBack, resign, again);
  return {
    board: div("stack tight", frame.element, boardTools(board, list.ways, entry)),
    card: card("Game", { about: state }, list.element, evaluation, buttons),
    propose(config) {
      if (!game?.moves.length) {
        start({ ...config, you: "white" });
      }
    },
    async begin(config) {
      const isGoing = game && game.moves.length > 1 && !isOver();
      if (!isGoing || (await confirm("Leave this game?", "It is not kept.", "Leave it"))) {
        start(config);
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
function describe({ verdict, turn, check }, { you, moves, hasResigned }) {
  if (hasResigned) {
    return `${you === "white" ? "Han" : "Cho"} wins, by resignation.`;
  }
  if (verdict) {
    return `${WINNERS.get(verdict.result) ?? "A draw"}, by ${verdict.ending}.`;
  }
  if (turn === you && moves.length === 0) {
    return "Make a move to start a game.";
  }
  return turn === you ? `Your move${check ? ": you are in check" : ""}.` : "Thinking…";
}
