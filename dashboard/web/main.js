// Shows the page that the address names, and hands it the run's status whenever that changes.

/** @import { Context, Page, Visit } from "./page.js" */
/** @import { Session, Status } from "./types.js" */

import { get } from "./api.js";
import { analysisPage } from "./club/analysis.js";
import { hostPage } from "./club/host.js";
import { playPage } from "./club/play.js";
import { byId, h, setText } from "./dom.js";
import { janggiPage } from "./janggi/page.js";
import { controlsPage } from "./pages/controls.js";
import { fleetPage } from "./pages/fleet.js";
import { generationPage } from "./pages/generation.js";
import { generationsPage } from "./pages/generations.js";
import { learntPage } from "./pages/learnt.js";
import { measurePage } from "./pages/measure.js";
import { runsPage } from "./pages/runs.js";
import { testPage } from "./pages/test.js";
import { testsPage } from "./pages/tests.js";
import { trainingPage } from "./pages/training.js";
import { loginForm } from "./parts/login.js";
import { followStatus } from "./status.js";

/** @type {[path: string, title: string, make: (context: Context) => Page][]} */
const RUN_PAGES = [
  ["", "Training", trainingPage],
  ["learnt", "Learnt", learntPage],
  ["generations", "Generations", (on) => (on.path[1] ? generationPage(on) : generationsPage(on))],
  [
    "tests",
    "Tests",
    (on) => (on.path[1] === undefined && on.path[0] ? testPage(on) : testsPage(on)),
  ],
  ["runs", "Runs", runsPage],
  ["fleet", "Fleet", fleetPage],
  ["measure", "Measure", measurePage],
  ["controls", "Controls", controlsPage],
];

const CHESS_PAGES = ["learnt", "measure"];

/**
 * These need no run, so they open while the coordinator is away, and outlast a reset.
 * @type {[path: string, title: string, make: (visit: Visit) => Page][]}
 */
const CLUB_PAGES = [
  ["play", "Play", playPage],
  ["analysis", "Analysis", analysisPage],
  ["friends", "Friends", hostPage],
  ["janggi", "Janggi", janggiPage],
];

/** @type {{ page: Page, leaving: AbortController, isOutdatedBy: (status: Status) => boolean } | undefined} */
let shown;

/**
 * @param {Status | undefined} status
 * @param {Session} session
 * @returns {void}
 */
function openPage(status, session) {
  const [name = "", ...path] = location.hash.replace(/^#\/?/, "").split("/");
  /** @type {(page: (typeof RUN_PAGES)[number]) => boolean} */
  const isOfUse = ([each]) => status?.game !== "janggi" || !CHESS_PAGES.includes(each);
  const pages = [...(session.has_run ? RUN_PAGES.filter(isOfUse) : []), ...CLUB_PAGES];
  const [chosen, title, make] = pages.find(([each]) => each === name) ?? pages[0];
  const links = pages.map(([each, text]) =>
    h("a", { href: `#/${each}`, ariaCurrent: each === chosen ? "page" : null }, text),
  );
  byId("pages").replaceChildren(...links);
  document.title = `${title} · Pawl`;

  shown?.leaving.abort();
  const leaving = new AbortController();
  const visit = { session, path, signal: leaving.signal };
  const makeForClub = CLUB_PAGES.find(([each]) => each === chosen)?.[2];
  /** @type {Page} */
  let page = { elements: [] };
  if (makeForClub) {
    page = session.may_steer
      ? makeForClub(visit)
      : { elements: [loginForm("Only the admin can play here.")] };
  } else if (status) {
    page = make({ ...visit, status });
  }
  shown = { page, leaving, isOutdatedBy: ({ run }) => !makeForClub && run !== status?.run };
  byId("page").replaceChildren(h("h1", { className: "unseen" }, title), ...page.elements);
  if (status) {
    page.update?.(status);
  }
}

/**
 * @param {string | null} trouble
 * @returns {void}
 */
function showConnection(trouble) {
  const connection = byId("connection");
  const notice = byId("cut-off");
  const text = trouble ? `${trouble} What you see may be out of date; reconnecting.` : "";
  if (notice.textContent !== text || connection.textContent === "Connecting") {
    connection.textContent = trouble ? "Cut off" : "Live";
    connection.classList.toggle("live", !trouble);
    notice.textContent = text;
    notice.hidden = !trouble;
  }
}

/** @type {Session} */
const session = await get("session");
byId("connection").hidden = !session.may_watch || !session.has_run;
byId("metrics").hidden = !session.has_run;
if (session.may_watch) {
  /** @type {Status | undefined} */
  let latest;
  openPage(latest, session);
  window.addEventListener("hashchange", () => {
    openPage(latest, session);
    byId("page").focus({ preventScroll: true });
    window.scrollTo(0, 0);
  });
  if (session.has_run) {
    followStatus((status) => {
      latest = status;
      showConnection(null);
      setText(byId("run"), `${status.game} · run ${status.run}`);
      if (!location.hash && status.activity.stage === "not_training") {
        location.replace("#/tests");
      } else if (shown?.isOutdatedBy(status)) {
        openPage(status, session);
      } else {
        shown?.page.update?.(status);
      }
    }, showConnection);
  }
} else {
  byId("page").replaceChildren(loginForm("This dashboard is private."));
}
