// How much a net likes one piece on each square.

/** @import { PieceMap } from "../types.js" */

import { div, h, svg } from "../dom.js";
import * as format from "../format.js";
import { piece } from "./chess.js";
import { SQUARES } from "./fen.js";

export const PIECES = ["Pawn", "Knight", "Bishop", "Rook", "Queen", "King"];
const LETTERS = "PNBRQK";
/** Differences below this many centipawns never reach the full colour. */
const LEAST_SCALE = 40;

/**
 * @param {number} kind an index of `PIECES`
 * @returns {{ element: HTMLElement, show: (map: PieceMap) => void }}
 */
export function heatMap(kind) {
  const cells = Array.from({ length: 64 }, () => div(""));
  const value = h("span", { className: "quiet" });
  const icon = svg(
    "svg",
    { class: "icon", viewBox: "0 0 100 100", "aria-hidden": "true" },
    piece(LETTERS[kind], 0, 0),
  );
  const element = div(
    "stack tight",
    div("row apart", h("h3", {}, icon, PIECES[kind]), value),
    div("heat-map", ...cells),
  );
  return {
    element,
    show(map) {
      const scale = Math.max(LEAST_SCALE, ...map.squares.map((gain) => Math.abs(gain ?? 0)));
      value.textContent = map.value ? `${format.count(map.value)} centipawns` : "";
      map.squares.forEach((gain, square) => {
        // The squares count from a1, and the cells from a8.
        const place = square ^ 56;
        const cell = cells[place];
        cell.textContent = gain === null ? "" : format.signed(gain);
        cell.title = SQUARES[place];
        cell.className = (gain ?? 0) < 0 ? "cold" : "warm";
        cell.style.setProperty("--heat", `${(60 * Math.abs(gain ?? 0)) / scale}%`);
      });
    },
  };
}
