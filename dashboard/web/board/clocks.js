// Clocks that run between the server's answers. Only the server decides that a flag has fallen.

/** @import { Clocks, Colour } from "../types.js" */

import { setText } from "../dom.js";

const TICK_MILLIS = 100;
/** With less than this, a clock shows tenths, in red. */
const LOW_MILLIS = 10_000;
const CLAIM_MILLIS = 1000;

/**
 * @param {HTMLElement[]} faces White's and Black's
 * @param {AbortSignal} signal
 * @param {() => void} onFlag it is called each second while a clock stands at zero
 * @returns {(clocks: Clocks | null, turn: Colour) => void}
 */
export function runClocks(faces, signal, onFlag) {
  /** @type {{ left: number[], runs: number, since: number } | undefined} */
  let known;
  let claimed = 0;
  const tick = () => {
    const now = performance.now();
    faces.forEach((face, side) => {
      const isRunning = known?.runs === side;
      const left = Math.max(
        0,
        (known?.left[side] ?? 0) - (known && isRunning ? now - known.since : 0),
      );
      face.hidden = !known;
      face.classList.toggle("running", isRunning);
      face.classList.toggle("low", left < LOW_MILLIS);
      setText(face, reading(left));
      if (isRunning && left === 0 && now - claimed > CLAIM_MILLIS) {
        claimed = now;
        onFlag();
      }
    });
  };
  const timer = setInterval(tick, TICK_MILLIS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return (clocks, turn) => {
    const runs = clocks?.running ? Number(turn === "black") : -1;
    known = clocks ? { left: clocks.left, runs, since: performance.now() } : undefined;
    tick();
  };
}

/**
 * @param {number} millis
 * @returns {string}
 */
function reading(millis) {
  const seconds = Math.floor(millis / 1000);
  const tenths = millis < LOW_MILLIS ? `.${Math.floor(millis / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${tenths}`;
}
