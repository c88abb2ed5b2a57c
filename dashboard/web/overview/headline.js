// The four key figures.

/** @import { Context, Page } from "../page.js" */
/** @import { Tile } from "../parts/card.js" */
/** @import { Status } from "../types.js" */

import { get } from "../api.js";
import { onBestScale } from "../charts/elo.js";
import { linkButton } from "../dom.js";
import * as format from "../format.js";
import { scaleName } from "../names.js";
import { repeat } from "../page.js";
import { tiles } from "../parts/card.js";
import { timeLeftEstimator } from "./now.js";

const POLL_MILLIS = 5000;
const HOUR = 3600;

/**
 * @param {Context} context
 * @returns {Page}
 */
export function headlinePart({ status, signal }) {
  const figures = tiles();
  const measure = linkButton("Measure its rating", "#/measure");
  const timeLeft = timeLeftEstimator();
  let latest = status;
  /** @type {number | undefined} */
  let rate;
  /** @type {(now: Status) => void} */
  const update = (now) => {
    latest = now;
    const left = timeLeft(now.activity);
    figures.show([strength(now), gain(now), speed(now, rate), nextCandidate(now, rate, left)]);
    measure.hidden = now.game !== "chess" || onBestScale(now.measurements).length > 0;
  };
  update(status);
  measure.classList.add("small");
  figures.element.children[0].append(measure);
  repeat(POLL_MILLIS, signal, async () => {
    rate = (await get("throughput")).at(-1)?.positions_per_second;
    update(latest);
  });
  return { elements: [figures.element], update };
}

/**
 * @param {Status} status
 * @returns {Tile}
 */
function strength({ measurements, generations, recent_gain, champion }) {
  const measured = onBestScale(measurements).at(-1);
  if (measured) {
    const { rating, margin, generation, engine, time_control, scale } = measured;
    const age =
      generation === champion.generation ? "" : `; the champion is ${champion.generation}`;
    const unit = scale === "uci_elo" ? scaleName(measured) : "Elo";
    const how = `Generation ${generation} against ${engine}, at ${time_control}${age}`;
    return ["Strength", `${format.rating(rating, margin)} ${unit}`, how];
  }
  const rated = generations[(recent_gain?.to ?? 0) - 1];
  return rated
    ? [
        "Strength",
        `${format.elo(rated.rating)} Elo`,
        `Generation ${rated.number} over generation 0`,
      ]
    : ["Strength", "Not rated yet", `The champion is generation ${champion.generation}`];
}

/**
 * @param {Status} status
 * @returns {Tile}
 */
function gain({ recent_gain, seconds, generations }) {
  const title = seconds < HOUR ? "Gain so far" : "Gain in the last hour";
  if (!recent_gain) {
    return [title, format.NONE, "It appears once a champion is rated"];
  }
  const { from, to, elo, margin } = recent_gain;
  if (from === to) {
    const age = format.duration(seconds - generations[to - 1].seconds);
    return [title, "None", `The last rated promotion was ${age} ago`];
  }
  const verdict = elo > margin ? "Improving" : elo < -margin ? "Weaker" : "Within the noise";
  return [title, `${format.elo(recent_gain)} Elo`, `${verdict}: generation ${to} over ${from}`];
}

/**
 * @param {Status} status
 * @param {number | undefined} rate
 * @returns {Tile}
 */
function speed({ workers, nodes }, rate) {
  const connected = workers.filter((worker) => worker.connected);
  const threads = connected.reduce((sum, worker) => sum + worker.threads, 0);
  const fleet = `${format.count(connected.length, "worker")}, ${format.count(threads, "thread")}`;
  const figure = rate === undefined ? format.NONE : format.count(rate);
  return ["Positions a second", figure, `${fleet}, ${format.count(nodes, "node")} a move`];
}

/**
 * @param {Status} status
 * @param {number | undefined} rate
 * @param {string} left the time that the stage has left
 * @returns {Tile}
 */
function nextCandidate({ activity, generations }, rate, left) {
  const { stage, done, total } = activity;
  const promoted = generations.filter((each) => each.promoted).length;
  const record = `${format.count(promoted)} of ${format.count(generations.length)} promoted so far`;
  /** @type {Record<string, string>} */
  const figures = {
    collecting: rate ? `In ${format.duration((total - done) / rate)}` : "Collecting",
    awaiting_trainer: "Due now",
    training: "In training",
    selection: "At the gates",
    verification: "At the gates",
    paused: "Paused",
  };
  const note = stage === "collecting" || !left ? record : format.capitalised(left);
  return ["Next candidate", figures[stage] ?? "None", note];
}
