// What the other player has done that the board does not show.

/** @import { RoomView } from "./room.js" */

/**
 * @param {RoomView} before
 * @param {RoomView} now
 * @returns {string[]}
 */
export function news(before, { you, other, game, chat }) {
  const seen = before.chat.map((message) => JSON.stringify(message));
  const fresh = chat.filter(
    (message) => message.name !== you && !seen.includes(JSON.stringify(message)),
  );
  const messages = fresh.slice(-1).map(({ name, text }) => `${name}: ${text}`);
  const earlier = before.game;
  if (!game || game.id !== earlier?.id) {
    return messages;
  }
  const theirs = game.white === you ? 1 : 0;
  const side = theirs ? "black" : "white";
  const hasTakenBack = game.takebacks_left?.[theirs] !== earlier.takebacks_left?.[theirs];
  const wasOwnOffer = !!earlier.draw_offer && earlier.draw_offer !== side;
  const isDeclined = wasOwnOffer && !game.draw_offer && !game.position.verdict;
  const isOwnTakeback = game.takebacks_left?.[1 - theirs] !== earlier.takebacks_left?.[1 - theirs];
  return [
    ...(hasTakenBack ? [`${other} took a move back.`] : []),
    ...(isDeclined && !isOwnTakeback ? [`${other} declined the draw.`] : []),
    ...(game.draw_offer === side && earlier.draw_offer !== side ? [`${other} offers a draw.`] : []),
    ...messages,
  ];
}
