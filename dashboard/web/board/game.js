// A game that the reader is playing, against the engine or a person.

/** @import { Colour, Game, Verdict } from "../types.js" */

import { button, div, h, remark, setText, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { card } from "../parts/card.js";
import { confirm, copy } from "../parts/dialogs.js";
import { failureView } from "../parts/messages.js";
import { createBoard } from "./board.js";
import { moveNumber, piecesOf } from "./fen.js";
import { letMove } from "./moving.js";
import { boardTools, moveList, steerByKeys } from "./stepping.js";

/** @typedef {{ game: number, revision: number, action: string, uci?: string }} Command */

/**
 * @typedef {object} GameView
 * @property {HTMLElement} board with the players' names and its tools
 * @property {HTMLElement} card how the game stands, its moves, and what can be done
 * @property {(game: Game, you: Colour) => void} show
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
 * @param {(command: Command) => Promise<void>} submit
 * @param {AbortSignal} signal
 * @param {...HTMLElement} extras more buttons
 * @returns {GameView}
 */
export function createGameView(submit, signal, ...extras) {
  const board = createBoard();
  const about = remark();
  const top = div("row apart name");
  const bottom = div("row apart name");
  const state = h("p", { className: "state", role: "status" });
  const error = failureView("error");
  /** @type {{ game: Game, you: Colour } | undefined} */
  let now;

  /** @type {(action: string, uci?: string) => Promise<void>} */
  const command = async (action, uci) => {
    error.clear();
    await submit({ game: now?.game.id ?? 0, revision: now?.game.revision ?? 0, action, uci }).catch(
      (failure) => {
        error.show(failure);
        list.ways.last();
      },
    );
  };
  const allow = letMove(board, (step) => {
    board.show(step.fen, step);
    allow([]);
    command("move", step.uci);
  });
  const list = moveList((ply) => {
    if (now && ply < now.game.moves.length) {
      board.showPly(now.game, ply);
      allow([]);
    } else if (now) {
      const { moves, position } = now.game;
      board.show(position.fen, moves.at(-1), position.check);
      allow(position.turn === now.you ? position.legal : []);
    }
  });
  const showNames = () => {
    const [near, far] = board.facing() === "white" ? [bottom, top] : [top, bottom];
    near.replaceChildren(...(now ? nameplate(now.game, "white") : []));
    far.replaceChildren(...(now ? nameplate(now.game, "black") : []));
  };
  board.element.addEventListener("turned", showNames);
  document.addEventListener("keydown", steerByKeys(list.ways), { signal });

  const actions = actionButtons(command);
  const pgn = button("Copy PGN", () => copy(now?.game.pgn ?? "", "The PGN"));
  const buttons = div("row", ...actions.buttons, pgn, ...extras);
  const summary = card(
    "Game",
    {},
    div("", state, about),
    actions.offer,
    list.element,
    buttons,
    error.element,
  );
  summary.hidden = true;
  // An offer of a draw must not take the piece out of the reader's hand.
  const showMoves = whenChanged((/** @type {string} */ _key) => {
    if (now) {
      list.show(now.game, now.game.moves.length);
      showNames();
    }
  });
  return {
    board: div("stack tight", top, board.element, bottom, boardTools(board, list.ways)),
    card: summary,
    show(game, you) {
      const isAnother = game.id !== now?.game.id;
      now = { game, you };
      summary.hidden = false;
      if (isAnother) {
        board.face(you);
        error.clear();
      }
      showMoves(`${game.id} ${game.revision} ${game.position.fen}`);
      actions.show(game, you);
      const { verdict, turn, check, fen } = game.position;
      const waiting = turn === you ? "Your move" : `${game[turn]} is to move`;
      setText(state, verdict ? outcome(game, verdict) : waiting + (check ? ": check" : ""));
      setText(
        about,
        `${verdict?.result ?? `Move ${moveNumber(fen)}`} · ${piecesOf(fen).size} pieces left`,
      );
    },
  };
}

/**
 * @param {Game} game
 * @param {Colour} colour
 * @returns {HTMLElement[]}
 */
function nameplate(game, colour) {
  const { fen, turn, verdict } = game.position;
  const own = [...piecesOf(fen).values()].filter((letter) => letter < "a" === (colour === "white"));
  const className = turn === colour && !verdict ? "to-move" : "";
  return [
    h("strong", { className }, game[colour]),
    h("span", { className: "quiet" }, format.count(own.length, "piece")),
  ];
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
