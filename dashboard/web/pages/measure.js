// A rating against Stockfish, or against an engine of known rating.

/** @import { Context, Page } from "../page.js" */
/** @import { Column } from "../parts/table.js" */
/** @import { Measurement } from "../types.js" */

import { get, send } from "../api.js";
import { h, whenChanged, withCode } from "../dom.js";
import * as format from "../format.js";
import { championNames, scaleName } from "../names.js";
import { composed } from "../page.js";
import { card } from "../parts/card.js";
import { countInput, field, form, offer, select } from "../parts/forms.js";
import { loginForm } from "../parts/login.js";
import { matchProgressCard } from "../parts/match-progress.js";
import { table } from "../parts/table.js";

const INSTALL =
  "Stockfish was not found on the dashboard's machine. Install it with `apt install stockfish`, " +
  "`brew install stockfish` or from stockfishchess.org";

/** @type {Column<Measurement>[]} */
const COLUMNS = [
  ["Generation", "", ({ generation }) => String(generation)],
  ["Rating", "number", ({ rating, margin }) => format.rating(rating, margin)],
  ["Scale", "", scaleName],
  ["Games", "number", ({ games }) => format.count(games)],
  ["Opponent", "", ({ engine }) => engine],
  ["Clock", "", ({ time_control }) => time_control],
  ["When", "", ({ time }) => format.moment(1000 * time)],
  ["Remark", "faint", ({ caveat }) => (caveat ? `Unreliable: ${caveat}` : "")],
];

/**
 * @param {Context} context
 * @returns {Page}
 */
export function measurePage(context) {
  const starter = context.session.may_steer
    ? formPart(context)
    : { elements: [loginForm("Only the admin can start a measurement.")] };
  const list = table(COLUMNS, "No generation of this run has been measured yet.");
  const about =
    "UCI_Elo is a scale of its own, which depends on Stockfish's version and on the clock: " +
    "that of 15.1 reads 2570 for a net that plays level with an engine rated 3386 by CCRL. " +
    "For such a rating, give an engine and its known rating.";
  /** @type {Page} */
  const earlier = {
    elements: [card("Earlier measurements", { about }, list.element)],
    update: ({ measurements }) => list.show(measurements.toReversed()),
  };
  return composed(
    [...starter.elements, matchProgressCard(context, "measure"), ...earlier.elements],
    starter,
    earlier,
  );
}

/**
 * @param {Context} context
 * @returns {Page}
 */
function formPart({ status, session }) {
  const generation = select("generation", []);
  const level = h("input", { name: "level", type: "number", placeholder: "automatic" });
  const games = countInput("games", 2, 100);
  const clock = h("input", { name: "clock", value: "30+0.3", size: 9, required: true });
  const engine = h("input", { name: "engine", placeholder: "found by itself" });
  const rating = h("input", { name: "rating", type: "number", placeholder: "unknown" });
  const own = [field("Engine's path", engine), field("Its rating", rating)];
  const fields = [
    field("Player", generation),
    field("Level (UCI_Elo)", level),
    field("Games", games),
    field("Clock (seconds)", clock),
  ];
  const start = form([...fields, ...(session.may_name_engine ? own : [])], "Measure", () =>
    send("POST", `runs/${status.run}/measure`, {
      generation: Number(generation.value),
      level: level.value ? level.valueAsNumber : null,
      games: games.valueAsNumber,
      time_control: clock.value,
      engine: engine.value.trim() || null,
      rating: rating.value ? rating.valueAsNumber : null,
    }),
  );

  const about = h("span", {}, "Looking for Stockfish…");
  const missing = h("p", { className: "notice", hidden: true });
  get("stockfish").then((found) => {
    const levels =
      found && `${found.name} has levels from ${found.lowest_level} to ${found.highest_level}. `;
    about.textContent = `${levels ?? ""}The games take half of the dashboard's cores.`;
    missing.append(
      ...withCode(`${INSTALL}${session.may_name_engine ? ", or name its path below" : ""}.`),
    );
    missing.hidden = !!found;
  }, console.debug);
  const offerChampions = whenChanged((/** @type {[number, string][]} */ all) =>
    offer(generation, all.toReversed(), status.champion.generation),
  );
  return {
    elements: [card("Measure against another engine", { about }, missing, start)],
    update: (now) => offerChampions(championNames(now)),
  };
}
