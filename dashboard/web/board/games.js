// A list of people's games.

/** @import { Column } from "../parts/table.js" */
/** @import { GameSummary } from "../types.js" */

import * as format from "../format.js";
import { table } from "../parts/table.js";
import { outcome } from "./game.js";

/**
 * @param {(game: GameSummary) => string} addressOf where a click on it leads, if anywhere
 * @param {...Column<GameSummary>} more
 * @returns {{ element: HTMLElement, show: (games: GameSummary[]) => void }}
 */
export function gameList(addressOf, ...more) {
  return table(
    [
      ["Game", "", (game) => ({ text: `${game.white} – ${game.black}`, href: addressOf(game) })],
      ["Result", "", (game) => outcome(game, game.verdict)],
      ["Moves", "number", ({ plies }) => String(Math.ceil(plies / 2))],
      ["Began", "faint", ({ began }) => format.moment(began)],
      ...more,
    ],
    "No game has been played yet.",
  );
}
