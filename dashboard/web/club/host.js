// Making the links with which two people play each other.

/** @import { Page, Visit } from "../page.js" */
/** @import { GameSummary } from "../types.js" */

import { get, send } from "../api.js";
import { gameList } from "../board/games.js";
import { button, div, h, whenChanged, withCode } from "../dom.js";
import { card } from "../parts/card.js";
import { confirm, copy } from "../parts/dialogs.js";
import { field, form } from "../parts/forms.js";
import { toastFailure } from "../parts/messages.js";
import { keepCurrent } from "../polling.js";

/** @typedef {{ id: number, name: string, secret: string }} Member */
/** @typedef {{ id: number, members: Member[], games: GameSummary[] }} Room */

const POLL_MILLIS = 3000;
const CLOSED =
  "These links work on this machine only. To let a friend in, start Pawl with " +
  "`--friends 0.0.0.0:8090`. That opens the games between two people, and nothing else.";

/**
 * @param {Visit} visit
 * @returns {Page}
 */
export function hostPage({ signal }) {
  const closed = h("p", { className: "notice", hidden: true }, ...withCode(CLOSED));
  const cards = div("stack");
  const show = whenChanged((/** @type {{ url: string, rooms: Room[] }} */ { url, rooms }) => {
    closed.hidden = !/^https?:\/\/(127\.|localhost\b|\[::1\])/.test(url);
    cards.replaceChildren(...rooms.map((room) => roomCard(room, url, renew)));
  });
  const { notice, change } = keepCurrent(POLL_MILLIS, signal, () => get("club/rooms"), show);
  /** @type {(member: Member) => Promise<void>} */
  const renew = async ({ id, name }) => {
    const consequence = "The old link stops working, also where it is open. The games stay.";
    if (await confirm(`Make a new link for ${name}?`, consequence, "Make it")) {
      await change(send("POST", `club/members/${id}/secret`)).catch(toastFailure);
    }
  };

  const [one, other] = ["one", "other"].map((name) =>
    h("input", { name, required: true, maxLength: 40 }),
  );
  const add = form(
    [field("One player", one), field("The other", other)],
    "Make their links",
    async () => {
      await change(send("POST", "club/rooms", { names: [one.value, other.value] }));
      add.reset();
    },
  );
  const about =
    "Each of the two gets a secret link, and they play at their own pace. You may be one of them.";
  return { elements: [notice, card("Play a friend", { about }, add, closed), cards] };
}

/**
 * @param {Room} room
 * @param {string} url
 * @param {(member: Member) => void} renew
 * @returns {HTMLElement}
 */
function roomCard({ members, games }, url, renew) {
  const links = members.map((member) => {
    const href = `${url}join/${member.secret}`;
    const actions = [
      button("Copy link", () => copy(href, `${member.name}'s link`)),
      h("a", { className: "button", href, target: "_blank", rel: "noreferrer" }, "Open"),
      button("New link", () => renew(member)),
    ];
    return div("row apart", h("strong", {}, member.name), div("row compact", ...actions));
  });
  const list = gameList(({ id, verdict }) => (verdict ? `#/analysis/game/${id}` : ""));
  list.show(games);
  return card(
    members.map(({ name }) => name).join(" and "),
    {},
    div("columns", ...links),
    list.element,
  );
}
