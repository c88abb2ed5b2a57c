// What is happening now: the next generation's stage, the running gate, and the buffer.

/** @import { Page } from "../page.js" */
/** @import { Activity } from "../types.js" */

import { div, h, remark, setText, whenChanged, withCode } from "../dom.js";
import * as format from "../format.js";
import { learnerName } from "../names.js";
import { card } from "../parts/card.js";
import { llrGauge } from "../parts/llr-gauge.js";

const STEPS = [
  ["Self-play", "collecting"],
  ["Training", "awaiting_trainer", "training"],
  ["Selection", "selection"],
  ["Verification", "verification"],
];
/** @type {Record<string, string>} what a stage counts, unless that is pairs */
const UNITS = { collecting: "position", training: "step" };
/** The time left is guessed once a stage has been watched for this long. */
const LEAST_WATCH_SECONDS = 2;

/** @returns {Page} */
export function nowPart() {
  const steps = STEPS.map(([name]) => h("li", {}, name));
  const title = h("strong", {});
  const detail = remark();
  const later = div("");
  const showLater = whenChanged((/** @type {string[]} */ lines) => {
    later.hidden = lines.length === 0;
    later.replaceChildren(h("strong", {}, "Behind it"), ...lines.map((line) => remark(line)));
  });
  const bufferDetail = remark();
  const progress = h("progress", { ariaLabel: "This stage", value: 0 });
  const buffer = h("progress", { ariaLabel: "The replay buffer", value: 0 });
  const gauge = llrGauge("Rejected", "Promoted");
  const timeLeft = timeLeftEstimator();
  const showTitle = whenChanged((/** @type {string} */ text) =>
    title.replaceChildren(...withCode(text)),
  );
  const element = card(
    "Now",
    {},
    h("ol", { className: "steps" }, ...steps),
    div("", title, progress, detail),
    gauge.element,
    later,
    div("", h("strong", {}, "Replay buffer"), buffer, bufferDetail),
  );
  return {
    elements: [element],
    update({ activity, pipeline, buffer: { positions, capacity, holdout }, imports }) {
      STEPS.forEach(([, ...stages], index) => {
        steps[index].ariaCurrent = stages.includes(activity.stage) ? "step" : null;
      });
      showTitle(headline(activity));
      progress.value = activity.done / Math.max(1, activity.total);
      setText(detail, [standing(activity), timeLeft(activity)].filter(Boolean).join(" · "));
      gauge.show(activity.evidence);
      showLater(
        pipeline
          .slice(1)
          .map((each) => [headline(each), standing(each)].filter(Boolean).join(" · ")),
      );
      buffer.value = positions / capacity;
      const filled = `${format.count(positions)} of ${format.count(capacity, "position")}`;
      const unscored = imports.unscored
        ? ` · ${format.count(imports.unscored)} imported, to be scored`
        : "";
      setText(bufferDetail, `${filled} · ${format.count(holdout)} held out${unscored}`);
    },
  };
}

/**
 * @param {Activity} activity
 * @returns {string}
 */
function headline({ stage, generation, learner, variant, description }) {
  if (["paused", "finishing", "not_training"].includes(stage)) {
    return format.capitalised(description);
  }
  const kind = [learnerName(learner), variant].filter(Boolean).join(", ");
  return `Generation ${generation} (${kind}): ${description}`;
}

/**
 * @param {Activity} activity
 * @returns {string}
 */
function standing({ stage, result, done, total }) {
  if (result) {
    return `${format.score(result)}, of at most ${format.count(total)}`;
  }
  return total > 0 ? `${format.count(done)} of ${format.count(total, UNITS[stage] ?? "pair")}` : "";
}

/** @returns {(activity: Activity) => string} the time left, at the pace since the stage was first seen */
export function timeLeftEstimator() {
  let first = { name: "", done: 0, time: 0 };
  return ({ generation, description, done, total, result }) => {
    const name = `${generation} ${description}`;
    const time = performance.now() / 1000;
    if (name !== first.name || done < first.done) {
      first = { name, done, time };
    }
    if (time - first.time < LEAST_WATCH_SECONDS || done === first.done || done >= total) {
      return "";
    }
    const left = ((total - done) * (time - first.time)) / (done - first.done);
    return `${result ? "at most" : "about"} ${format.duration(left)} left`;
  };
}
