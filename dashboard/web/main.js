// Shows the page that the address names, and hands it the run's status whenever that changes.

/** @import { Context, Page } from "./page.js" */
/** @import { Session, Status } from "./types.js" */

import { get } from "./api.js";
import { byId, h } from "./dom.js";
import { controlsPage } from "./pages/controls.js";
import { fleetPage } from "./pages/fleet.js";
import { generationPage } from "./pages/generation.js";
import { generationsPage } from "./pages/generations.js";
import { learntPage } from "./pages/learnt.js";
import { measurePage } from "./pages/measure.js";
import { runsPage } from "./pages/runs.js";
import { trainingPage } from "./pages/training.js";
import { loginForm } from "./parts/login.js";
import { followStatus } from "./status.js";

/** @type {[path: string, title: string, make: (context: Context) => Page][]} */
const PAGES = [
  ["", "Training", trainingPage],
  ["learnt", "Learnt", learntPage],
  ["generations", "Generations", (on) => (on.path[1] ? generationPage(on) : generationsPage(on))],
  ["runs", "Runs", runsPage],
  ["fleet", "Fleet", fleetPage],
  ["measure", "Measure", measurePage],
  ["controls", "Controls", controlsPage],
];

/** @type {{ run: string, page: Page, leaving: AbortController } | undefined} */
let shown;

/**
 * @param {Status} status
 * @param {Session} session
 * @returns {void}
 */
function openPage(status, session) {
  const [name = "", ...path] = location.hash.replace(/^#\/?/, "").split("/");
  const [chosen, title, make] = PAGES.find(([each]) => each === name) ?? PAGES[0];
  const links = PAGES.map(([each, text]) =>
    h("a", { href: `#/${each}`, ariaCurrent: each === chosen ? "page" : null }, text),
  );
  byId("pages").replaceChildren(...links);
  links.find((link) => link.ariaCurrent)?.scrollIntoView({ inline: "nearest", block: "nearest" });
  byId("run").textContent = `${status.game} · run ${status.run}`;
  document.title = `${title} · Pawl`;

  shown?.leaving.abort();
  const leaving = new AbortController();
  const page = make({ status, session, path, signal: leaving.signal });
  shown = { run: status.run, page, leaving };
  byId("page").replaceChildren(h("h1", { className: "unseen" }, title), ...page.elements);
  page.update?.(status);
}

/**
 * @param {string | null} trouble
 * @returns {void}
 */
function showConnection(trouble) {
  const [connection, notice] = [byId("connection"), byId("cut-off")];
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
if (session.may_watch) {
  /** @type {Status | undefined} */
  let latest;
  followStatus((status) => {
    latest = status;
    showConnection(null);
    if (shown?.run === status.run) {
      shown.page.update?.(status);
    } else {
      openPage(status, session);
    }
  }, showConnection);
  window.addEventListener("hashchange", () => {
    if (latest) {
      openPage(latest, session);
      byId("page").focus({ preventScroll: true });
      window.scrollTo(0, 0);
    }
  });
} else {
  byId("connection").hidden = true;
  byId("page").replaceChildren(loginForm("This dashboard is private."));
}
