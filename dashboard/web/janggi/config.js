// The form that starts a game of Janggi.

/** @import { Colour } from "../types.js" */
/** @import { GameView } from "./game.js" */

import { get } from "../api.js";
import { SET_UPS, startOf } from "../board/janggi.js";
import { div, remark, withCode } from "../dom.js";
import * as format from "../format.js";
import { field, form, select } from "../parts/forms.js";
import { load, save } from "../storage.js";

/** @typedef {{ player: string, simulations: number, you: Colour, start: string }} GameConfig */

const SIMULATIONS = [0, 50, 200, 800, 3200];
const DEPTHS = [1, 2, 3, 4];

/**
 * @param {string} wanted a net, if the address names one
 * @param {Pick<GameView, "begin" | "propose">} game
 * @returns {HTMLElement}
 */
export function configForm(wanted, { begin, propose }) {
  const last = load("janggiTerms") ?? {};
  const minimax = DEPTHS.map((depth) => ({
    net: `minimax:${depth}`,
    label: `Minimax, depth ${depth}`,
  }));
  const player = select("player", []);
  const simulations = select(
    "simulations",
    SIMULATIONS.map((count) => [count, count ? format.count(count, "simulation") : "Policy only"]),
    last.simulations ?? 200,
  );
  const you = select(
    "you",
    [
      ["white", "Cho, who begins"],
      ["black", "Han"],
    ],
    last.you,
  );
  const [cho, han] = ["cho", "han"].map((side) =>
    select(
      side,
      SET_UPS.map((setUp) => [setUp, nameOf(setUp)]),
      last[side],
    ),
  );
  const noRun = remark(...withCode("Train a net of your own: `pawl run --game janggi`"));
  noRun.hidden = true;
  const fitSearch = () => {
    simulations.disabled = player.value.startsWith("minimax");
  };
  player.onchange = fitSearch;
  const ready = get("club/janggi/nets")
    .catch(() => [])
    .then((nets) => {
      const options = [...nets, ...minimax].map(
        ({ net, label }) => new Option(label, net, false, net === (wanted || last.player)),
      );
      player.replaceChildren(...options);
      noRun.hidden = options.some(({ value }) => value.endsWith("champion"));
      fitSearch();
    });
  const fields = [
    field("Opponent", player),
    field("Search", simulations),
    field("You play", you),
    field("Cho's set-up", cho),
    field("Han's set-up", han),
  ];
  /** @returns {GameConfig} */
  const chosen = () => {
    const colour = /** @type {Colour} */ (you.value);
    const config = { player: player.value, simulations: Number(simulations.value), you: colour };
    save("janggiTerms", { ...config, cho: cho.value, han: han.value });
    return { ...config, start: startOf(cho.value, han.value) };
  };
  const play = form(fields, "Play", () => ready.then(() => begin(chosen())));
  play.onchange = () => propose(chosen());
  ready.then(() => propose(chosen()));
  return div("stack", play, noRun);
}

/**
 * @param {string} setUp
 * @returns {string}
 */
function nameOf(setUp) {
  const left = setUp[1] === "b";
  const right = setUp[2] === "b";
  if (left === right) {
    return left ? "Inner elephants" : "Outer elephants";
  }
  return left ? "Elephants on c and h" : "Elephants on b and g";
}
