// Shows the page that the address names, and hands it the run's status whenever that changes.

/** @import { Page } from "./page.js" */
/** @import { Session, Status } from "./types.js" */

import { get } from "./api.js";
import { byId, h, setText } from "./dom.js";
import { showNavigation } from "./frame/navigation.js";
import { listedPages, pageAt } from "./frame/pages.js";
import { showDisconnected, showState } from "./frame/state.js";
import { loginForm } from "./parts/login.js";
import { followStatus } from "./status.js";

/** @type {Session} */
const session = await get("session");
/** @type {Status | undefined} */
let status;
/** @type {{ page: Page, leaving: AbortController, needsRun: boolean } | undefined} */
let shown;

/** @returns {{ entry: ReturnType<typeof pageAt>, path: string[] }} */
function navigate() {
  const [name = "", ...path] = location.hash.replace(/^#\/?/, "").split("/");
  const entry = pageAt(name, session, status);
  showNavigation(listedPages(session, status), entry);
  return { entry, path };
}

/** @returns {void} */
function openPage() {
  const { entry, path } = navigate();
  const { title, ofClub, ofRun } = entry;
  document.title = `${title} · Pawl`;
  shown?.leaving.abort();
  const leaving = new AbortController();
  const visit = { session, path, signal: leaving.signal };
  /** @type {Page} */
  let page = { elements: [] };
  if (ofClub) {
    page = session.may_steer
      ? ofClub(visit)
      : { elements: [loginForm("Only the admin can play here.")] };
  } else if (ofRun && status) {
    page = ofRun({ ...visit, status });
  }
  shown = { page, leaving, needsRun: !ofClub };
  byId("page").replaceChildren(h("h1", { className: "unseen" }, title), ...page.elements);
  if (status) {
    page.update?.(status);
  }
}

/**
 * @param {Status} latest
 * @returns {void}
 */
function update(latest) {
  const isAnotherRun = latest.run !== status?.run;
  status = latest;
  showState(latest, session);
  setText(byId("run"), `${latest.name} · ${latest.game} · ${latest.run}`);
  if (!location.hash && latest.activity.stage === "not_training") {
    location.replace("#/tests");
  } else if (isAnotherRun && shown?.needsRun) {
    openPage();
  } else if (isAnotherRun) {
    navigate();
  } else {
    shown?.page.update?.(latest);
  }
}

byId("connection").hidden = !session.may_watch || !session.has_run;
byId("metrics").hidden = !session.has_run;
if (session.may_watch) {
  openPage();
  window.addEventListener("hashchange", () => {
    openPage();
    byId("page").focus({ preventScroll: true });
    window.scrollTo(0, 0);
  });
  if (session.has_run) {
    const reconnect = followStatus(update, (trouble) => showDisconnected(trouble, reconnect));
  }
} else {
  byId("page").replaceChildren(loginForm("This dashboard is private."));
}
