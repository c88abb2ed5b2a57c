// Keeping something current by asking for it, while the reader changes it too.

import { repeat } from "./page.js";
import { failureView } from "./parts/messages.js";

/**
 * @template State
 * @param {number} millis
 * @param {AbortSignal} signal
 * @param {() => Promise<State | null>} ask null if there is nothing new
 * @param {(state: State) => void} show
 * @returns {{ notice: HTMLElement, change: (answer: Promise<State>) => Promise<void> }}
 */
export function keepCurrent(millis, signal, ask, show) {
  const trouble = failureView("notice");
  // An answer that crossed a change on its way may be from before it.
  let begun = 0;
  let ended = 0;
  repeat(millis, signal, async () => {
    const endedBefore = ended;
    await ask().then((state) => {
      trouble.clear();
      if (state && begun === endedBefore) {
        show(state);
      }
    }, trouble.show);
  });
  return {
    notice: trouble.element,
    change(answer) {
      begun += 1;
      return answer.then(show).finally(() => {
        ended += 1;
      });
    },
  };
}
