// The stream that keeps the run's status current.

/** @import { Generation, Status } from "./types.js" */

import { get } from "./api.js";

/** The server sends an event every 15 seconds, so a longer silence means a broken connection. */
const SILENCE_MILLIS = 25_000;
const RETRY_MILLIS = 1500;

/**
 * Follows the run, and reconnects by itself. `generations` stays the same array until it changes.
 * @param {(status: Status) => void} onStatus
 * @param {(why: string) => void} onTrouble
 * @returns {() => void} reconnects at once
 */
export function followStatus(onStatus, onTrouble) {
  /** @type {EventSource | undefined} */
  let events;
  /** @type {Generation[]} */
  let generations = [];
  let timer = 0;

  /** @type {Record<string, (data: Status) => void>} */
  const handlers = {
    status(status) {
      generations = status.generations;
      onStatus(status);
    },
    progress: (status) => onStatus({ ...status, generations }),
    offline: () => onTrouble("The coordinator is out of reach."),
    alive() {},
  };
  /** @type {(act: () => void, millis: number) => void} */
  const next = (act, millis) => {
    clearTimeout(timer);
    timer = setTimeout(act, millis);
  };
  const connect = () => {
    events?.close();
    events = new EventSource("api/v1/events");
    next(giveUp, SILENCE_MILLIS);
    for (const [name, handle] of Object.entries(handlers)) {
      events.addEventListener(name, (event) => {
        next(giveUp, SILENCE_MILLIS);
        handle(JSON.parse(event.data));
      });
    }
    events.addEventListener("error", giveUp);
  };
  const giveUp = () => {
    events?.close();
    onTrouble("Pawl is out of reach.");
    next(connect, RETRY_MILLIS);
    // After the admin's token is rotated, the reader must log in again.
    get("session").then((session) => session.may_watch || location.reload(), console.debug);
  };
  connect();
  return connect;
}
