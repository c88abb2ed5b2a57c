// A game against the engine.

/** @import { Challenge } from "../board/challenge.js" */
/** @import { Page, Visit } from "../page.js" */
/** @import { Colour, Game } from "../types.js" */
/** @import { Thinking } from "./engine.js" */

import { get, send } from "../api.js";
import { challengeFields } from "../board/challenge.js";
import { createGameView } from "../board/game.js";
import { gameList } from "../board/games.js";
import { div, h, whenChanged } from "../dom.js";
import { card } from "../parts/card.js";
import { confirm } from "../parts/dialogs.js";
import { field, form, select, times } from "../parts/forms.js";
import { keepCurrent } from "../polling.js";
import { load, save } from "../storage.js";
import { examine, hidingTick, netChoice, thinkingView } from "./engine.js";

/** @typedef {{ game: Game, you: Colour, thinking: Thinking | null }} Play */

const POLL_MILLIS = 150;
/** While the engine waits, only another tab can change the game. */
const IDLE_MILLIS = 2000;
const FULL_SKILL = 20;

/**
 * The address may name the opponent.
 * @param {Visit} visit
 * @returns {Page}
 */
export function playPage({ path, signal }) {
  const analyse = h("a", { className: "button" }, "Analyse");
  const view = createGameView(
    {
      submit: (command) => change(send("POST", "club/play/orders", command)),
      usualStart: () => examine(""),
      begin: () => starter.begin({ colour: "white", start: "" }),
    },
    signal,
    analyse,
  );
  const thinking = thinkingView();
  const showScore = () =>
    view.showScore(thinking.element.hidden ? null : (shown?.thinking?.lines[0].score ?? null));
  const games = gameList(({ id }) => `#/analysis/game/${id}`);
  const hide = hidingTick(thinking.element, "Hide", "hideThinking", showScore);
  const engine = card("Engine", { tools: [hide] }, thinking.element);
  engine.hidden = true;
  /** @type {Play | undefined} */
  let shown;
  let asked = 0;

  const listGames = whenChanged((/** @type {string} */ _key) =>
    get("club/games").then(games.show, console.debug),
  );
  listGames("");
  const { notice, change } = keepCurrent(
    POLL_MILLIS,
    signal,
    async () => {
      const isDue = shown && !shown.game.position.verdict && shown.game.position.turn !== shown.you;
      if (!isDue && notice.hidden && Date.now() - asked < IDLE_MILLIS) {
        return null;
      }
      const isFirst = asked === 0;
      asked = Date.now();
      /** @type {Play | null} */
      const play = await get("club/play");
      // Whoever comes back after a game wants the next one.
      if (isFirst && (!play || play.game.position.verdict)) {
        view.invite(play?.game.id);
      }
      return play;
    },
    (/** @type {Play} */ play) => {
      shown = play;
      engine.hidden = !play.thinking;
      analyse.href = `#/analysis/game/${play.game.id}`;
      view.show(play.game, play.you);
      thinking.show(play.thinking, 1);
      showScore();
      listGames(`${play.game.id} ${play.game.revision}`);
    },
  );
  const starter = newGameForm(path.join("/"), async (config) => {
    const isGoing = shown && !shown.game.position.verdict && shown.game.moves.length > 1;
    const consequence = "It stays in the list, unfinished, and cannot be played on.";
    if (!isGoing || (await confirm("Leave this game?", consequence, "Leave it"))) {
      await change(send("POST", "club/play", config));
      window.scrollTo(0, 0);
    }
  });
  const side = div("stack", view.card, engine, card("New game", {}, starter.element));
  return {
    elements: [notice, div("at-board", view.board, side), card("Your games", {}, games.element)],
  };
}

/**
 * @param {string} wanted a net
 * @param {(config: object) => Promise<void>} start
 * @returns {{ element: HTMLElement, begin: (instead?: Partial<Challenge>) => Promise<void> }}
 */
function newGameForm(wanted, start) {
  const last = load("terms") ?? {};
  const net = netChoice("net", wanted || last.net);
  const fields = challengeFields(examine);
  const millis = select(
    "millis",
    times([100, 300, 1000, 3000, 10_000, 30_000]),
    last.millis ?? 1000,
  );
  const levels = Array.from({ length: FULL_SKILL + 1 }, (_, index) => FULL_SKILL - index);
  const skill = select(
    "skill",
    levels.map((level) => [
      level,
      { [FULL_SKILL]: "Full", 0: "0, gentlest" }[level] ?? String(level),
    ]),
    last.skill,
  );
  const opponent = [
    field("Opponent", net.list),
    field("Time a move", millis),
    field("Skill", skill),
  ];
  /** @type {(instead?: Partial<Challenge>) => Promise<void>} */
  const begin = async (instead) => {
    await net.ready;
    const config = {
      net: net.list.value,
      millis: Number(millis.value),
      skill: Number(skill.value),
    };
    save("terms", config);
    await start({ ...config, ...fields.chosen(), ...instead });
  };
  return { element: form([...opponent, ...fields.elements], "Play", begin), begin };
}
