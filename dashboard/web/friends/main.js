// The site of two players. The address names a room, and then its history or one of its games.

import { get, speakAs } from "../api.js";
import { byId, h, setText } from "../dom.js";
import { cause } from "../format.js";
import { card } from "../parts/card.js";
import { warning } from "../parts/messages.js";
import { historyPage } from "./history.js";
import { pastGamePage } from "./past-game.js";
import { roomPage } from "./room.js";

/** @typedef {{ id: number, other: string, member: number, you: string }} OwnRoom */

let leaving = new AbortController();

/** @returns {Promise<void>} */
async function openPage() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [room, part, game] = location.hash.slice(1).split("/");
  const isRoom = /^\d+$/.test(room);
  const links = [
    h("a", { href: `#${room}`, ariaCurrent: part ? null : "page" }, "Game"),
    h("a", { href: `#${room}/history`, ariaCurrent: part ? "page" : null }, "History"),
  ];
  byId("pages").replaceChildren(...(isRoom ? links : []));
  document.title = "Pawl";

  const make = async () => {
    /** @type {OwnRoom[]} */
    const rooms = await get("rooms");
    if (!isRoom) {
      return lobby(rooms, room === "unknown");
    }
    takeSeat(rooms, Number(room));
    if (game) {
      return pastGamePage(room, Number(game), signal);
    }
    return part ? historyPage(room) : roomPage(room, signal);
  };
  const elements = await make().catch((failure) => [warning(cause(failure))]);
  if (!signal.aborted) {
    byId("page").replaceChildren(h("h1", { className: "unseen" }, "Chess for two"), ...elements);
  }
}

/**
 * The address keeps the member whom this tab speaks for, so no link in another tab changes that.
 * @param {OwnRoom[]} rooms
 * @param {number} room
 * @returns {void}
 */
function takeSeat(rooms, room) {
  const named = new URLSearchParams(location.search).get("as");
  const seat = rooms.find(({ member }) => String(member) === named);
  const isForThisRoom = named !== null && (seat?.id ?? room) === room;
  const own = isForThisRoom ? seat : rooms.find(({ id }) => id === room);
  speakAs(String(own?.member ?? (Number(named) || 0)));
  setText(byId("state"), own ? `You are ${own.you}` : "");
  if (own) {
    history.replaceState(null, "", `?as=${own.member}${location.hash}`);
  }
}

/**
 * @param {OwnRoom[]} rooms
 * @param {boolean} isLinkUnknown
 * @returns {HTMLElement[]}
 */
function lobby(rooms, isLinkUnknown) {
  if (rooms.length === 1 && !isLinkUnknown) {
    location.replace(`#${rooms[0].id}`);
  }
  const links = rooms.map(({ id, other, member, you }) =>
    h("a", { href: `?as=${member}#${id}` }, `${you} against ${other}`),
  );
  const about =
    rooms.length > 0 ? undefined : "Open the link that you were sent, and your game is here.";
  const unknown = warning("That link is cut short, or has been replaced. Ask for a new one.");
  return [...(isLinkUnknown ? [unknown] : []), card("Your games", { about }, ...links)];
}

window.addEventListener("hashchange", openPage);
openPage();
