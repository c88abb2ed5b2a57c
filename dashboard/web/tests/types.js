// What /api/v1/tests sends, as far as the pages use it.

/** @typedef {"match" | "tune" | "gauntlet" | "round_robin" | "datagen"} TestKind */
/** @typedef {{ games: number, positions: number, lopsided: number }} Generated */
/** @typedef {{ elo0: number, elo1: number, alpha: number, beta: number, normalized: boolean }} Sprt */
/** @typedef {{ pairs: number, time: number, llr: number | null, values: number[] }} TestPoint */

/**
 * @typedef {object} TestPlayer
 * @property {string} name
 * @property {string} net
 * @property {string} net_name
 * @property {Record<string, string>} options
 * @property {number} nodes
 * @property {string} time_control
 * @property {number | null} rating
 * @property {string | null} commit
 * @property {string} subject
 * @property {number | null} bench
 * @property {string} identity
 * @property {string} fingerprint
 */

/**
 * @typedef {object} Parameter
 * @property {string} name
 * @property {boolean} integer
 * @property {number} start
 * @property {number} value
 * @property {number} min
 * @property {number} max
 * @property {number} c_end
 */

/**
 * @typedef {object} TestRating
 * @property {string} name
 * @property {number} rating
 * @property {number} margin
 * @property {boolean} anchor
 * @property {number} score
 * @property {number} pairs
 */

/**
 * @typedef {object} TestWorker
 * @property {string} name
 * @property {number[]} pentanomial
 * @property {number | null} elo
 * @property {number | null} margin
 * @property {number} time_losses
 * @property {number} crashes
 * @property {number} clock_percent
 * @property {string | null} flag
 * @property {string | null} fault
 * @property {boolean} dropped
 * @property {Generated | null} generated
 */

/**
 * @typedef {object} Test
 * @property {number} id
 * @property {string} title
 * @property {TestKind} kind
 * @property {"queued" | "running" | "paused" | "finished" | "stopped" | "error"} state
 * @property {string | null} reason
 * @property {"passed" | "failed" | null} verdict
 * @property {TestPlayer[]} players
 * @property {number} max_pairs
 * @property {Sprt | null} sprt
 * @property {Parameter[]} params
 * @property {string} book
 * @property {string} book_name
 * @property {number} seed
 * @property {boolean} adjudicate
 * @property {number} win_score
 * @property {number} draw_plies
 * @property {number} syzygy_pieces
 * @property {number} time_margin_millis
 * @property {boolean} unscaled_clocks
 * @property {number} reference_nps
 * @property {string} note
 * @property {number} priority
 * @property {number} share
 * @property {string} then_time_control
 * @property {Sprt | null} then_sprt
 * @property {number} pairs
 * @property {number[]} pentanomial
 * @property {number | null} elo
 * @property {number | null} margin
 * @property {number | null} los
 * @property {number | null} llr
 * @property {number[]} llr_bounds
 * @property {TestRating[]} ratings
 * @property {number | null} seconds_left
 * @property {number} added
 * @property {number | null} ended
 * @property {number | null} follows
 * @property {number | null} next
 * @property {number} time_losses
 * @property {number} crashes
 * @property {string[]} flagged
 * @property {TestWorker[]} workers
 * @property {TestPoint[]} history
 * @property {{ positions: number, games: number, genfens: boolean } | null} datagen
 * @property {Generated | null} generated
 */

export {};
