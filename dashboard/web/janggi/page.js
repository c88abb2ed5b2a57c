// Janggi: a game against an engine, that engine's search tree, and records.

/** @import { Page, Visit } from "../page.js" */

import { div } from "../dom.js";
import { card } from "../parts/card.js";
import { configForm } from "./config.js";
import { createGame } from "./game.js";
import { recordsCard } from "./records.js";
import { treeBrowser } from "./tree.js";

/**
 * @param {Visit} visit
 * @returns {Page}
 */
export function janggiPage({ path, signal }) {
  const tree = treeBrowser();
  const game = createGame(tree.show, signal);
  const side = div("stack", game.card, card("New game", {}, configForm(path.join("/"), game)));
  return { elements: [div("at-board", game.board, side), tree.card, recordsCard()] };
}
