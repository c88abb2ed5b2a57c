// The dashboard's page: it redraws whenever the run's status changes.

/** @import { Status } from "./status.js" */

import { drawElo } from "./charts/elo.js";
import { drawLoss } from "./charts/loss.js";
import { darkMode } from "./charts/theme.js";
import { byId } from "./dom.js";
import { drawFleet, offerJoinLine } from "./fleet.js";
import { drawGenerations } from "./generations.js";
import { drawOverview } from "./overview.js";
import { followStatus } from "./status.js";

/** @type {Status | undefined} */
let latest;

/** @returns {void} */
function draw() {
  if (latest) {
    drawOverview(latest);
    drawElo(latest);
    drawLoss(latest);
    drawGenerations(latest.generations);
    drawFleet(latest.workers);
  }
}

/**
 * @param {string} text
 * @param {boolean} live
 * @returns {void}
 */
function showConnection(text, live) {
  const connection = byId("connection");
  if (connection.textContent !== text) {
    connection.textContent = text;
    connection.classList.toggle("live", live);
  }
}

followStatus(
  (status) => {
    latest = status;
    showConnection("Live", true);
    draw();
  },
  (why) => showConnection(why, false),
);
offerJoinLine();
darkMode.addEventListener("change", draw);
