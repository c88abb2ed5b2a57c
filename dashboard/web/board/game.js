// A game that the reader is playing, against the engine or a person.

/** @import { Colour, Game, Position, Step, Verdict } from "../types.js" */

import { button, div, h, remark, setText, whenChanged } from "../dom.js";
import { card } from "../parts/card.js";
import { confirm, copy } from "../parts/dialogs.js";
import { failureView, toastFailure } from "../parts/messages.js";
import { createBoard } from "./board.js";
import { runClocks } from "./clocks.js";
import { moveNumber, piecesOf } from "./fen.js";
import { boardFrame } from "./frame.js";
import { moveList } from "./move-list.js";
import { letMove } from "./moving.js";
import { boardTools, steerByKeys } from "./stepping.js";

/** @typedef {{ game: number, revision: number, action: string, uci?: string }} Command */

/**
 * @typedef {object} Server
 * @property {(command: Command) => Promise<void>} submit
 * @property {() => Promise<Position>} usualStart
 * @property {() => Promise<void>} begin a game from there, in which the reader has White
 */

/**
 * @typedef {object} GameView
 * @property {HTMLElement} board with the players' names and its tools
 * @property {HTMLElement} card how the game stands, its moves, and what can be done
 * @property {(game: Game, you: Colour) => void} show
 * @property {(finished?: number) => void} invite shows the usual start in place of a finished game, and there a first move begins a game
 * @property {(centipawns: number | null) => void} showScore
 */

/**
 * @param {{ white: string, black: string }} players
 * @param {Verdict | null} verdict
 * @returns {string}
 */
export function outcome({ white, black }, verdict) {
  const winner = verdict && { "1-0": white, "0-1": black }[verdict.result];
  return verdict ? `${winner ? `${winner} won` : "Drawn"} by ${verdict.ending}` : "Unfinished";
}

/**
 * @param {Server} server
 * @param {AbortSignal} signal
 * @param {...HTMLElement} extras more buttons
 * @returns {GameView}
 */
export function createGameView(server, signal, ...extras) {
  const board = createBoard();
  const frame = boardFrame(board);
  const about = remark();
  const state = h("p", { className: "state", role: "status" });
  const error = failureView("error");
  /** @type {{ game: Game, you: Colour } | undefined} */
  let now;
  /** The id of the game that the reader has put away. */
  let left = -1;

  /** @type {(action: string, uci?: string) => Promise<void>} */
  const submit = (action, uci) =>
    server.submit({ game: now?.game.id ?? 0, revision: now?.game.revision ?? 0, action, uci });
  /** @type {(action: string, uci?: string) => Promise<void>} */
  const command = async (action, uci) => {
    error.clear();
    await submit(action, uci).catch((failure) => {
      error.show(failure);
      list.ways.last();
    });
  };
  /** @type {(step: Step) => Promise<void>} */
  const play = async (step) => {
    board.show(step.fen, step);
    allow([], now?.you);
    if (!now) {
      await server.begin().catch(toastFailure);
    }
    await (now ? command("move", step.uci) : invite());
  };
  const { allow, entry } = letMove(board, play);
  const list = moveList(board, (ply) => {
    if (now && ply < now.game.moves.length) {
      board.showPly(now.game, ply);
      allow([]);
    } else if (now) {
      const { fen, check, turn, legal, verdict } = now.game.position;
      board.show(fen, now.game.moves.at(-1), check);
      allow(turn === now.you ? legal : [], turn === now.you || verdict ? undefined : now.you);
    }
  });
  const showClocks = runClocks(frame.clocks, signal, () =>
    submit("check_clock").catch(console.debug),
  );
  document.addEventListener("keydown", steerByKeys(board, list.ways), { signal });

  /** @type {(finished?: number) => Promise<void>} */
  const invite = async (finished) => {
    left = finished ?? left;
    now = undefined;
    setText(state, "Make a move to start a game");
    setText(about, "The form below has its options, and can start one as Black.");
    buttons.hidden = true;
    list.show({ start: board.look.start, moves: [] }, 0);
    board.show(board.look.start);
    board.face("white");
    frame.showPlayers(board.look);
    frame.showScore(null);
    showClocks(null, "white");
    const start = await server.usualStart().catch(console.debug);
    if (start && !now) {
      allow(start.legal);
    }
  };
  const actions = actionButtons(command);
  const pgn = button("Copy PGN", () => copy(now?.game.pgn ?? "", "The PGN"));
  const again = button("New board", () => invite(now?.game.id));
  const buttons = div("row compact", ...actions.buttons, again, pgn, ...extras);
  const heading = div("", state, about);
  buttons.hidden = true;
  actions.offer.hidden = true;
  // An offer of a draw must not take the piece out of the reader's hand.
  const showMoves = whenChanged((/** @type {string} */ _key) => {
    if (now) {
      frame.showPlayers(now.game);
      list.show(now.game, now.game.moves.length);
    }
  });
  return {
    board: div("stack tight", frame.element, boardTools(board, list.ways, entry)),
    card: card("Game", {}, heading, actions.offer, list.element, buttons, error.element),
    invite,
    showScore: (score) => frame.showScore(now ? score : null),
    show(game, you) {
      if (game.id === left) {
        return;
      }
      const isAnother = game.id !== now?.game.id;
      const { verdict, turn, check, fen } = game.position;
      now = { game, you };
      if (isAnother) {
        board.face(you);
        error.clear();
      }
      buttons.hidden = false;
      again.hidden = !verdict;
      actions.show(game, you);
      frame.showTurn(verdict ? undefined : turn);
      showClocks(game.clocks, turn);
      const waiting = turn === you ? "Your move" : `${game[turn]} is to move`;
      setText(state, verdict ? outcome(game, verdict) : waiting + (check ? ": check" : ""));
      setText(
        about,
        `${verdict?.result ?? `Move ${moveNumber(fen)}`} · ${piecesOf(fen).size} pieces left`,
      );
      showMoves(`${game.id} ${game.revision} ${fen}`);
    },
  };
}

/**
 * @param {(action: string) => void} command
 * @returns {{ buttons: HTMLElement[], offer: HTMLElement, show: GameView["show"] }}
 */
function actionButtons(command) {
  const takeBack = button("Take back", () => command("take_back"));
  const draw = button("Offer a draw", () => command("offer_draw"));
  const resign = button("Resign", async () => {
    if (await confirm("Resign this game?", "It counts as a loss.", "Resign")) {
      command("resign");
    }
  });
  const offerer = h("span", {});
  const answers = [
    button("Accept", () => command("accept_draw")),
    button("Decline", () => command("decline_draw")),
  ];
  const offer = div("notice row apart", offerer, div("row", ...answers));
  return {
    buttons: [takeBack, draw, resign],
    offer,
    show(game, you) {
      const { position, draw_offer, takebacks_left, moves } = game;
      const isOver = !!position.verdict;
      const left = takebacks_left?.[you === "white" ? 0 : 1];
      const hasMoved = moves.length > (position.turn === you ? 1 : 0);
      setText(takeBack, left === undefined ? "Take back" : `Take back (${left} left)`);
      takeBack.disabled = !hasMoved || left === 0;
      takeBack.hidden = isOver && left !== undefined;
      setText(draw, draw_offer === you ? "Draw offered" : "Offer a draw");
      draw.hidden = isOver || left === undefined;
      draw.disabled = !!draw_offer;
      resign.hidden = isOver;
      offer.hidden = !draw_offer || draw_offer === you;
      setText(offerer, draw_offer ? `${game[draw_offer]} offers a draw.` : "");
    },
  };
}
