// Where the CPU time goes.

/** @import { Page } from "../page.js" */
/** @import { CpuUse } from "../types.js" */

import { div, h, setText } from "../dom.js";
import * as format from "../format.js";
import { bars, card } from "../parts/card.js";

/** @type {[CpuUse, string][]} */
const USES = [
  ["self_play", "Self-play"],
  ["training", "Training"],
  ["gates", "Gates"],
  ["rating", "Rating games"],
  ["audits", "Audits"],
  ["tests", "Your tests"],
];
const HOUR_MILLIS = 3_600_000;

/** @returns {Page} */
export function cpuTimePart() {
  const about = h("span", {});
  const shares = div("");
  return {
    elements: [card("CPU time", { about }, shares)],
    update({ cpu_time }) {
      const used = USES.filter(([use]) => cpu_time[use] > 0);
      const total = used.reduce((sum, [use]) => sum + cpu_time[use], 0);
      const since = cpu_time.partial ? "since Pawl was upgraded" : "in all";
      setText(about, `${format.coreTime(total / HOUR_MILLIS)} ${since}`);
      shares.replaceChildren(
        bars(
          used.map(([use, label]) => [label, cpu_time[use], format.percent(cpu_time[use], total)]),
        ),
      );
    },
  };
}
