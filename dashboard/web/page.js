// What a page is given, and what it gives back.

/** @import { Session, Status } from "./types.js" */

/**
 * @typedef {object} Visit
 * @property {Session} session
 * @property {string[]} path what follows the page's name in the address
 * @property {AbortSignal} signal aborted when the reader leaves
 */

/**
 * A page about the run also has its status, as it is when the page opens. Another run opens it afresh.
 * @typedef {Visit & { status: Status }} Context
 */

/**
 * A page, or a part of one.
 * @typedef {object} Page
 * @property {HTMLElement[]} elements
 * @property {(status: Status) => void} [update]
 */

/**
 * @param {HTMLElement[]} elements
 * @param {Page[]} parts
 * @returns {Page} a page that passes each update on to its parts
 */
export function composed(elements, ...parts) {
  return {
    elements,
    update(status) {
      for (const part of parts) {
        part.update?.(status);
      }
    },
  };
}

/**
 * Runs `work` now and after each pause, until the reader leaves. It rests in a hidden tab, and a
 * failure is left to the next round, since the page already says when it is cut off.
 * @param {number} millis
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} work
 * @returns {Promise<void>}
 */
export async function repeat(millis, signal, work) {
  while (!signal.aborted) {
    if (!document.hidden) {
      await work().catch(console.debug);
    }
    await sleep(document.hidden ? 500 : millis);
  }
}

/**
 * @param {number} millis
 * @returns {Promise<void>}
 */
export function sleep(millis) {
  return new Promise((resolve) => setTimeout(resolve, millis));
}
