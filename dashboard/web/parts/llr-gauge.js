// An SPRT's LLR between its bounds.

/** @import { SprtState } from "../types.js" */

import { div, h, remark, setText } from "../dom.js";
import * as format from "../format.js";

/**
 * @param {string} failed what the lower bound means
 * @param {string} passed what the upper one means
 * @returns {{ element: HTMLElement, show: (sprt: SprtState | null) => void }}
 */
export function llrGauge(failed, passed) {
  const needle = div("needle");
  const figure = h("strong", {});
  const lower = remark();
  const upper = remark();
  const gauge = h(
    "div",
    { className: "gauge", role: "meter", ariaLabel: "Log-likelihood ratio" },
    needle,
  );
  const element = div("", figure, gauge, div("row apart", lower, upper));
  return {
    element,
    show(sprt) {
      element.hidden = !sprt;
      if (sprt) {
        const share = (sprt.llr - sprt.lower) / (sprt.upper - sprt.lower);
        const place = 100 * Math.min(1, Math.max(0, share));
        needle.style.left = `${place}%`;
        gauge.ariaValueNow = place.toFixed();
        setText(figure, `LLR ${format.signed(sprt.llr, 2)}`);
        setText(lower, `${failed} at ${format.signed(sprt.lower, 2)}`);
        setText(upper, `${passed} at ${format.signed(sprt.upper, 2)}`);
      }
    },
  };
}
