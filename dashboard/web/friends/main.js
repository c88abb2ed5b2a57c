// The site of two players. The address names a room, and then its history or one of its games.

import { get } from "../api.js";
import { byId, h } from "../dom.js";
import { cause } from "../format.js";
import { card } from "../parts/card.js";
import { warning } from "../parts/messages.js";
import { historyPage, pastGamePage } from "./history.js";
import { roomPage } from "./room.js";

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
    if (!isRoom) {
      return lobby(room === "unknown");
    }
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
 * @param {boolean} isLinkUnknown
 * @returns {Promise<HTMLElement[]>}
 */
async function lobby(isLinkUnknown) {
  /** @type {{ id: number, other: string }[]} */
  const rooms = await get("rooms");
  if (rooms.length === 1 && !isLinkUnknown) {
    location.replace(`#${rooms[0].id}`);
  }
  const links = rooms.map(({ id, other }) => h("a", { href: `#${id}` }, `Against ${other}`));
  const about =
    rooms.length > 0 ? undefined : "Open the link that you were sent, and your game is here.";
  const unknown = warning("That link is cut short, or has been replaced. Ask for a new one.");
  return [...(isLinkUnknown ? [unknown] : []), card("Your games", { about }, ...links)];
}

window.addEventListener("hashchange", openPage);
openPage();
