// The top of the page: the run's main figures, and where the next generation stands.

/** @import { Activity, Status } from "./status.js" */

import { byId, element, whenChanged } from "./dom.js";
import * as format from "./format.js";

/** @typedef {[title: string, figure: string, note: string]} Tile */

const drawTiles = whenChanged((/** @type {Tile[]} */ tiles) => {
  const made = tiles.map(([title, figure, note]) =>
    element(
      "div",
      "",
      element("dt", "", title),
      element("dd", "figure", figure),
      element("dd", "quiet", note),
    ),
  );
  byId("figures").replaceChildren(...made);
});

/**
 * @param {Status} status
 * @returns {void}
 */
export function drawOverview(status) {
  byId("run").textContent = `${status.game} · run ${status.run}`;
  drawTiles(tiles(status));
  drawActivity(status.activity);
  byId("plateau").hidden = status.plateau === null;
  byId("plateau").textContent = `Plateau: ${status.plateau}`;
}

/**
 * @param {Status} status
 * @returns {Tile[]}
 */
function tiles({ champion, generations, buffer, workers, games, nodes }) {
  const rated = generations.findLast((generation) => generation.rating);
  const connected = workers.filter((worker) => worker.connected);
  const threads = connected.reduce((sum, worker) => sum + worker.threads, 0);
  const eloNote = rated ? `generation ${rated.number} over generation 0` : "no rating games yet";
  return [
    ["Champion", `Generation ${champion.generation}`, format.learner(champion.kind)],
    ["Elo", format.elo(rated?.rating), eloNote],
    ["Self-play games", format.count(games), `${format.count(nodes)} nodes a move`],
    ["Replay buffer", format.count(buffer.positions), `${format.count(buffer.holdout)} held out`],
    ["Workers", format.count(connected.length), `${threads} thread${threads === 1 ? "" : "s"}`],
  ];
}

/**
 * @param {Activity} activity
 * @returns {void}
 */
function drawActivity({ stage, generation, learner, description, done, total, result }) {
  const isOfRun = stage === "finishing" || stage === "paused";
  const subject = isOfRun ? "The run" : `Generation ${generation} (${format.learner(learner)})`;
  byId("activity-title").textContent = `${subject}: ${description}`;
  const progress = total > 0 ? `${format.count(done)} of ${format.count(total)}` : "";
  byId("activity-detail").textContent = result
    ? `${format.score(result)}, of at most ${format.count(total)}`
    : progress;
  byId("activity-progress").setAttribute("value", String(total > 0 ? done / total : 0));
}
