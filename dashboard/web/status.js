// The run's status as /api/v1/status gives it, and the stream that keeps it current.

/** @typedef {{ elo: number, margin: number }} Estimate */
/** @typedef {Estimate & { pentanomial: number[] }} MatchResult */
/** @typedef {{ id: string, kind: string, generation: number }} Net */

/**
 * @typedef {object} Epoch
 * @property {number} train_loss
 * @property {number | null} holdout_loss
 * @property {number | null} quantised_loss
 */

/**
 * @typedef {object} Generation
 * @property {number} number
 * @property {string} kind
 * @property {boolean} promoted
 * @property {string} verdict
 * @property {string} reason
 * @property {number | null} train_loss
 * @property {number | null} holdout_loss
 * @property {{ train_positions: number, epochs: Epoch[] } | null} training
 * @property {MatchResult | null} selection
 * @property {MatchResult | null} verification
 * @property {Estimate | null} rating
 * @property {number} seconds
 */

/**
 * @typedef {object} Activity
 * @property {string} stage
 * @property {number} generation
 * @property {string} learner
 * @property {string} description
 * @property {number} done
 * @property {number} total
 * @property {MatchResult | null} result
 * @property {Epoch[]} epochs
 */

/**
 * @typedef {object} Worker
 * @property {string} name
 * @property {boolean} connected
 * @property {number} threads
 * @property {number} games
 * @property {{ passed: number, pending: number, disputed: number }} audits
 * @property {string | null} quarantine
 */

/**
 * @typedef {object} Status
 * @property {string} run
 * @property {string} game
 * @property {number} games
 * @property {number} positions
 * @property {{ positions: number, holdout: number, capacity: number }} buffer
 * @property {Net} champion
 * @property {Net} start
 * @property {Generation[]} generations
 * @property {Worker[]} workers
 * @property {Activity} activity
 * @property {number} nodes
 * @property {number} rating_nodes
 * @property {string | null} plateau
 */

/**
 * Follows the run. The browser reconnects by itself.
 * @param {(status: Status) => void} onStatus
 * @param {(why: string) => void} onOffline
 * @returns {void}
 */
export function followStatus(onStatus, onOffline) {
  const events = new EventSource("api/v1/events");
  events.addEventListener("status", (event) => onStatus(JSON.parse(event.data)));
  events.addEventListener("offline", () => onOffline("The coordinator is out of reach"));
  events.addEventListener("error", () => onOffline("Pawl is not running"));
}
