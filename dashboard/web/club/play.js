// A game against the engine.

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
import { field, form, select } from "../parts/forms.js";
import { keepCurrent } from "../polling.js";
import { load, save } from "../storage.js";
import { examine, hidingTick, netChoice, thinkingView, times } from "./engine.js";

/** @typedef {{ game: Game, you: Colour, thinking: Thinking | null }} Play */

const POLL_MILLIS = 150;
/** While the engine waits, only another tab can change the game. */
const IDLE_MILLIS = 2000;
const FULL_SKILL = 20;

/**
 * @param {Visit} visit
 * @returns {Page}
 */
export function playPage({ signal }) {
  const analyse = h("a", { className: "button" }, "Analyse");
  const view = createGameView(
    (command) => change(send("POST", "club/play/orders", command)),
    signal,
    analyse,
  );
  const thinking = thinkingView(1);
  const games = gameList(({ id }) => `#/analysis/game/${id}`);
  const hide = hidingTick(thinking.element, "Hide", "hideThinking");
  const engine = card(
    "Engine",
    { about: "Scores are for White.", tools: [hide] },
    thinking.element,
  );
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
      asked = Date.now();
      return get("club/play");
    },
    (/** @type {Play} */ play) => {
      shown = play;
      engine.hidden = false;
      analyse.href = `#/analysis/game/${play.game.id}`;
      view.show(play.game, play.you);
      thinking.show(play.thinking);
      listGames(`${play.game.id} ${play.game.revision}`);
    },
  );
  const begin = newGameForm(async (config) => {
    const isGoing = shown && !shown.game.position.verdict && shown.game.moves.length > 1;
    const consequence = "It stays in the list, unfinished, and cannot be played on.";
    if (!isGoing || (await confirm("Leave this game?", consequence, "Leave it"))) {
      await change(send("POST", "club/play", config));
      window.scrollTo(0, 0);
    }
  });
  const side = div("stack", view.card, engine, card("New game", {}, begin));
  return {
    elements: [notice, div("at-board", view.board, side), card("Your games", {}, games.element)],
  };
}

/**
 * @param {(config: object) => Promise<void>} begin
 * @returns {HTMLElement}
 */
function newGameForm(begin) {
  const last = load("terms") ?? {};
  const net = netChoice("net", last.net);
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
  return form([...opponent, fields.colour, fields.start], "Play", async () => {
    await net.ready;
    const config = {
      net: net.list.value,
      millis: Number(millis.value),
      skill: Number(skill.value),
    };
    save("terms", config);
    await begin({ ...config, ...fields.chosen() });
  });
}
