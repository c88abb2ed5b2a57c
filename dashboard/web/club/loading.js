// The games that are open for analysis, which the browser keeps, and the ways to open others.

/** @import { Tree } from "./tree.js" */

import { get } from "../api.js";
import { openEditor } from "../board/editor.js";
import { button, div, h, remark } from "../dom.js";
import { card } from "../parts/card.js";
import { download } from "../parts/dialogs.js";
import { field, form } from "../parts/forms.js";
import { load, save } from "../storage.js";
import { examine } from "./engine.js";
import { readPgn, writePgn } from "./pgn.js";
import { createTree, pack, unpack } from "./tree.js";

/** @typedef {{ games: Tree[], index?: number, remarks?: string[] }} Opened */

/**
 * @typedef {object} Loading
 * @property {HTMLElement} card
 * @property {HTMLElement} chooser among a file's games, with what could not be read of it
 * @property {HTMLElement} download
 * @property {(opened: Opened) => void} open
 * @property {(path: string[]) => Promise<void>} openAt the game that an address names, or else the last
 */

/**
 * @param {(tree: Tree) => void} show
 * @returns {Loading}
 */
export function createLoading(show) {
  /** @type {Tree[]} */
  let games = [];
  const list = h("select", { name: "game", ariaLabel: "Game of the file" });
  const remarks = div("notice");
  const packed = () => ({ games: games.map(pack), index: list.selectedIndex });
  /** @type {(kept: any) => Opened} */
  const unpacked = (kept) => ({ games: (kept.games ?? [kept]).map(unpack), index: kept.index });
  // The open game is saved with each change, and the others of its file only when it is chosen.
  const choose = () => {
    if (!save("analysisFile", games.length > 1 ? packed() : null)) {
      save("analysisFile", null);
      remarks.append(
        remark("The browser has no room for this file, and keeps only the open game."),
      );
    }
    remarks.hidden = remarks.children.length === 0;
    show(games[list.selectedIndex]);
  };
  /** @type {Loading["open"]} */
  const open = (opened) => {
    if (games.some(({ root }) => root.children.length > 0) && !save("earlierAnalysis", packed())) {
      save("earlierAnalysis", pack(games[list.selectedIndex]));
    }
    games = opened.games;
    list.replaceChildren(
      ...games.map(
        ({ white, black }, index) => new Option(`${index + 1}. ${white || "?"} – ${black || "?"}`),
      ),
    );
    list.selectedIndex = opened.index ?? 0;
    list.hidden = games.length < 2;
    remarks.replaceChildren(...(opened.remarks ?? []).map((text) => remark(text)));
    earlier.disabled = !load("earlierAnalysis");
    choose();
  };
  list.onchange = () => {
    choose();
    list.blur();
  };
  /** @type {(start?: string) => void} */
  const openAtFen = (start) => open({ games: [createTree({ start })] });
  const earlier = button("Earlier analysis", () => open(unpacked(load("earlierAnalysis"))));
  const others = [
    button("Usual start", () => openAtFen()),
    button("Board editor", () =>
      openEditor(games[list.selectedIndex].current.fen, examine, openAtFen),
    ),
    earlier,
  ];
  return {
    card: card("Load", {}, div("row compact", ...others), loadForm(open)),
    chooser: div("stack tight chooser", list, remarks),
    download: button("Download PGN", () =>
      download(games.map(writePgn).join("\n"), "analysis.pgn"),
    ),
    open,
    async openAt([kind, id, index, white, black]) {
      const last = unpacked(load("analysisFile") ?? { games: [null] });
      last.games[last.index ?? 0] = unpack(load("analysis"));
      open(last);
      if (kind === "game") {
        open(await readPgn(new Blob([(await get(`club/games/${Number(id)}`)).pgn])));
      } else if (kind === "batch") {
        const game = await get(`batches/${id}/games/${index}`);
        const names = { white: `Generation ${white}`, black: `Generation ${black}` };
        open({ games: [{ ...createTree({ ...game, ...names }), result: game.result }] });
      }
    },
  };
}

/**
 * @param {(opened: Opened) => void} open
 * @returns {HTMLElement}
 */
function loadForm(open) {
  const text = h("textarea", { name: "text", rows: 2, spellcheck: false, autocapitalize: "off" });
  const file = h("input", { name: "file", type: "file", hidden: true });
  const fields = [
    div("wide", field("A FEN or a PGN", text)),
    file,
    button("Open a file", () => file.click()),
  ];
  const made = form(fields, "Load", async () => {
    const read = readPgn(file.files?.[0] ?? new Blob([text.value])).finally(() => {
      file.value = "";
    });
    open(await read);
    made.reset();
    window.scrollTo(0, 0);
  });
  file.onchange = () => made.requestSubmit();
  return made;
}
