// A measurement or a match as it goes: its boards, its score, and its margin narrowing.

/** @import { Context } from "../page.js" */
/** @import { MatchProgress, Replay } from "../types.js" */

import { get, send } from "../api.js";
import { createBoard, lookOf } from "../board/board.js";
import { createChart } from "../charts/chart.js";
import { div, h, remark, setText, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { repeat } from "../page.js";
import { card, pentanomial } from "./card.js";
import { form } from "./forms.js";

const POLL_MILLIS = 300;
const LEAST_PAIRS = 10;

/**
 * It stays hidden until there has been a match of this `kind`.
 * @param {Context} context
 * @param {MatchProgress["kind"]} kind
 * @returns {HTMLElement}
 */
export function matchProgressCard({ session, signal }, kind) {
  const title = h("span", {});
  const figure = h("p", { className: "figure" });
  const standing = remark();
  const note = h("p", { className: "notice" });
  const pairs = div("");
  const boards = div("boards");
  const chart = createChart("The estimate and its 95% margin after each pair", signal);
  const stop = form([], "Stop", () => send("DELETE", "contest"));
  const summary = div("stack", div("", figure, standing), pairs, note);
  const name = kind === "measure" ? "Measurement" : "Match";
  const element = card(
    name,
    { about: title, tools: [stop] },
    div("columns narrow", summary, chart.element, boards),
  );
  element.hidden = true;

  const showStanding = whenChanged((/** @type {Omit<MatchProgress, "games">} */ match) => {
    const last = match.path.at(-1);
    const estimate =
      last &&
      (kind === "measure" ? format.rating(last.elo, last.margin) : `${format.elo(last)} Elo`);
    setText(title, match.title);
    setText(
      figure,
      estimate ?? (match.running ? "Playing the first pair" : "No pair was finished"),
    );
    const state = match.running ? `${format.count(match.pairs)} planned` : "finished";
    setText(standing, last ? `${format.score(match)} · ${state}` : "");
    const isEarly = !!last && last.pairs < LEAST_PAIRS;
    const warning = isEarly
      ? `Fewer than ${LEAST_PAIRS} pairs say little, even with this margin.`
      : "";
    setText(note, match.note ?? warning);
    note.hidden = !note.textContent;
    stop.hidden = !match.running || !session.may_steer;
    pairs.replaceChildren(pentanomial(match.pentanomial));
    const points = match.path.map(({ pairs, elo, margin }) => ({
      x: pairs,
      y: elo,
      margin,
      tip: format.rating(elo, margin),
    }));
    chart.draw({
      series: [{ name: "", colour: "accent", line: "solid", mark: "dot", points }],
      x: { title: "pairs", includes: [1, Math.max(match.pairs, 2)], steps: [1] },
      whenEmpty: last ? undefined : "The estimate appears after the first pair",
    });
  });
  const showGames = gamesOn(boards);
  repeat(POLL_MILLIS, signal, async () => {
    /** @type {MatchProgress | null} */
    const match = await get("contest");
    element.hidden = match?.kind !== kind;
    if (match?.kind === kind) {
      const { games, ...standing } = match;
      showStanding(standing);
      showGames(games);
    }
  });
  return element;
}

/**
 * @param {HTMLElement} container
 * @returns {(games: Replay[]) => void}
 */
function gamesOn(container) {
  /** @type {{ board: ReturnType<typeof createBoard>, black: HTMLElement, white: HTMLElement }[]} */
  let seats = [];
  return (games) => {
    if (seats.length !== games.length || seats[0]?.board.look !== lookOf(games[0]?.start ?? "")) {
      seats = games.map(({ start }) => ({
        board: createBoard(lookOf(start)),
        black: remark(),
        white: remark(),
      }));
      container.replaceChildren(
        ...seats.map(({ board, black, white }) => div("", black, board.element, white)),
      );
    }
    games.forEach((game, index) => {
      seats[index].board.showPly(game, game.moves.length);
      setText(seats[index].black, game.black);
      setText(seats[index].white, game.white);
    });
  };
}
