// The pages, in their groups.

/** @import { Context, Page, Visit } from "../page.js" */
/** @import { Session, Status } from "../types.js" */

import { analysisPage } from "../club/analysis.js";
import { hostPage } from "../club/host.js";
import { playPage } from "../club/play.js";
import { janggiPage } from "../janggi/page.js";
import { overviewPage } from "../overview/page.js";
import { controlsPage } from "../pages/controls.js";
import { fleetPage } from "../pages/fleet.js";
import { generationPage } from "../pages/generation.js";
import { generationsPage } from "../pages/generations.js";
import { learntPage } from "../pages/learnt.js";
import { measurePage } from "../pages/measure.js";
import { runsPage } from "../pages/runs.js";
import { testPage } from "../pages/test.js";
import { testsPage } from "../pages/tests.js";
import { settingsPage } from "../settings/page.js";
import { tsumePage } from "../tsume/page.js";

/**
 * @typedef {object} Entry
 * @property {string} group
 * @property {string} path
 * @property {string} title
 * @property {string} [game] a run of another game does not list it
 * @property {(context: Context) => Page} [ofRun]
 * @property {(visit: Visit) => Page} [ofClub] it needs no run, so it opens while the coordinator is away, and outlasts a reset
 */

/** @type {Entry[]} */
const PAGES = [
  { group: "Training", path: "", title: "Overview", ofRun: overviewPage },
  {
    group: "Training",
    path: "generations",
    title: "Generations",
    ofRun: (on) => (on.path[1] ? generationPage(on) : generationsPage(on)),
  },
  { group: "Training", path: "learnt", title: "Learnt", game: "chess", ofRun: learntPage },
  { group: "Training", path: "measure", title: "Measure", game: "chess", ofRun: measurePage },
  { group: "Training", path: "runs", title: "Runs", ofRun: runsPage },
  {
    group: "Tests",
    path: "tests",
    title: "Tests",
    ofRun: (on) => (on.path[1] === undefined && on.path[0] ? testPage(on) : testsPage(on)),
  },
  { group: "Cluster", path: "fleet", title: "Fleet", ofRun: fleetPage },
  { group: "Cluster", path: "settings", title: "Settings", ofRun: settingsPage },
  { group: "Cluster", path: "controls", title: "Controls", ofRun: controlsPage },
  { group: "Play", path: "play", title: "Engine", game: "chess", ofClub: playPage },
  { group: "Play", path: "analysis", title: "Analysis", game: "chess", ofClub: analysisPage },
  { group: "Play", path: "friends", title: "Friends", game: "chess", ofClub: hostPage },
  { group: "Play", path: "janggi", title: "Janggi", game: "janggi", ofClub: janggiPage },
  { group: "Play", path: "tsume", title: "Tsume", game: "chess", ofClub: tsumePage },
];

/**
 * @param {Session} session
 * @param {Status | undefined} status
 * @returns {Entry[]} those that the navigation shows
 */
export function listedPages({ has_run }, status) {
  return PAGES.filter(({ game, ofClub }) => (has_run ? !game || game === status?.game : ofClub));
}

/**
 * The club's pages open by their addresses in a run of any game.
 * @param {string} path
 * @param {Session} session
 * @param {Status | undefined} status
 * @returns {Entry}
 */
export function pageAt(path, session, status) {
  const listed = listedPages(session, status);
  const found = PAGES.find((page) => page.path === path && (page.ofClub || listed.includes(page)));
  return found ?? listed[0];
}
