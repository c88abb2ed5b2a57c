// A room's newest game, and its chat.

/** @import { Game, Position } from "../types.js" */

import { get, send } from "../api.js";
import { challengeFields } from "../board/challenge.js";
import { createGameView } from "../board/game.js";
import { div, h, linkButton, whenChanged } from "../dom.js";
import * as format from "../format.js";
import { card } from "../parts/card.js";
import { form } from "../parts/forms.js";
import { toast } from "../parts/messages.js";
import { keepCurrent } from "../polling.js";
import { news } from "./news.js";

/** @typedef {{ name: string, time: number, text: string }} Message */
/** @typedef {{ revision: number, you: string, other: string, game: Game | null, chat: Message[] }} RoomView */

const POLL_MILLIS = 400;

/**
 * @param {string} room
 * @param {AbortSignal} signal
 * @returns {HTMLElement[]}
 */
export function roomPage(room, signal) {
  /** @type {(part: string, body: object) => Promise<void>} */
  const post = (part, body) => change(send("POST", `rooms/${room}/${part}`, body));
  /** @type {(start: string) => Promise<Position>} */
  const examine = (start) => send("POST", `rooms/${room}/position`, { start });
  const fields = challengeFields(examine);
  const review = linkButton("Review this game", "");
  const view = createGameView(
    {
      submit: (command) => post("orders", command),
      usualStart: () => examine(""),
      begin: () => post("games", { ...fields.chosen(), colour: "white", start: "" }),
    },
    signal,
    review,
  );
  const chat = chatCard((text) => post("chat", { text }));
  const begin = form(fields.elements, "Play", async () => {
    await post("games", fields.chosen());
    window.scrollTo(0, 0);
  });
  const against = h("span", {});
  const next = card("New game", { about: against }, begin);
  const all = div("at-board", view.board, div("stack", view.card, next, chat.element));
  all.hidden = true;

  /** @type {RoomView | undefined} */
  let known;
  const { notice, change } = keepCurrent(
    POLL_MILLIS,
    signal,
    () => get(`rooms/${room}${known ? `?known=${known.revision}` : ""}`),
    (/** @type {RoomView} */ now) => {
      const { you, other, game, chat: messages } = now;
      const isGoing = !!game && !game.position.verdict;
      const announcements = known ? news(known, now) : [];
      if (announcements.length > 0) {
        toast(announcements.join(" "));
      }
      if (!known && !game) {
        view.invite();
      }
      known = now;
      review.hidden = isGoing;
      review.href = `#${room}/history/${game?.id}`;
      all.hidden = false;
      next.hidden = isGoing;
      against.textContent = `${you} against ${other}`;
      document.title = `${isGoing && game[game.position.turn] === you ? "Your move" : other} · Pawl`;
      if (game) {
        view.show(game, game.white === you ? "white" : "black");
      }
      chat.show(messages);
    },
  );
  return [notice, all];
}

/**
 * @param {(text: string) => Promise<void>} say
 * @returns {{ element: HTMLElement, show: (messages: Message[]) => void }}
 */
function chatCard(say) {
  const log = h("div", { className: "chat", role: "log" });
  const input = h("input", {
    name: "message",
    ariaLabel: "Message",
    required: true,
    maxLength: 500,
    autocomplete: "off",
  });
  const write = form([input], "Send", async () => {
    await say(input.value);
    input.value = "";
  });
  write.classList.add("grows");
  /** @type {(message: Message) => HTMLElement} */
  const line = ({ name, time, text }) =>
    h(
      "p",
      { title: format.moment(time) },
      h("strong", {}, h("bdi", {}, name)),
      " ",
      h("bdi", {}, text),
    );
  return {
    element: card("Chat", {}, log, write),
    show: whenChanged((/** @type {Message[]} */ messages) => {
      log.replaceChildren(...messages.map(line));
      log.scrollTop = log.scrollHeight;
    }),
  };
}
