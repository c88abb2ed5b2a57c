// What /api/v1 sends, as far as the pages use it. /api/v1/openapi.json describes all of it.

/** @typedef {{ elo: number, margin: number }} Estimate */
/** @typedef {Estimate & { pentanomial: number[] }} MatchResult */
/** @typedef {{ id: string, kind: string, generation: number }} Net */
/** @typedef {{ llr: number, lower: number, upper: number }} SprtState */
/** @typedef {{ train_loss: number, holdout_loss: number | null, accuracy: number | null }} Epoch */
/** @typedef {{ train_positions: number, holdout_positions: number, epochs: Epoch[], output: string[] }} Training */
/** @typedef {{ number: number, seconds: number, text: string }} RunEvent */
/** @typedef {{ file: string, kind: string, opponent: number, worker: string, games: number }} Batch */
/** @typedef {{ value: number, squares: (number | null)[] }} PieceMap */
/** @typedef {"self_play" | "training" | "gates" | "rating" | "audits" | "tests"} CpuUse */
/** @typedef {"middlegame" | "endgame"} Phase */
/** @typedef {{ generation: number } & Record<Phase, number[]>} PieceValues */

/**
 * @typedef {object} Session
 * @property {boolean} may_watch
 * @property {boolean} may_steer
 * @property {boolean} may_name_engine
 * @property {boolean} has_login
 * @property {boolean} has_run
 */

/**
 * @typedef {object} Generation
 * @property {number} number
 * @property {string} kind
 * @property {string | null} id
 * @property {number} parent
 * @property {boolean} promoted
 * @property {string} verdict
 * @property {string} reason
 * @property {boolean} in_doubt
 * @property {number | null} train_loss
 * @property {number | null} holdout_loss
 * @property {number | null} accuracy
 * @property {number | null} quantised_loss
 * @property {Training | null} training
 * @property {MatchResult | null} selection
 * @property {MatchResult | null} verification
 * @property {Estimate | null} rating
 * @property {number} games
 * @property {number} seconds
 * @property {number} core_hours
 * @property {number} nodes
 * @property {string | null} submitted
 * @property {string | null} variant
 */

/**
 * @typedef {object} GenerationDetail
 * @property {Generation} generation
 * @property {Record<string, string>} settings
 * @property {number[]} llr_path
 * @property {SprtState | null} evidence
 * @property {Batch[]} batches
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
 * @property {SprtState | null} evidence
 * @property {Epoch[]} epochs
 * @property {string | null} variant
 */

/** @typedef {{ name: string, version: string, training: boolean, notice: string | null }} Trainer */

/**
 * @typedef {object} Worker
 * @property {string} name
 * @property {boolean} connected
 * @property {string} version
 * @property {string} engine_id
 * @property {string} simd
 * @property {number} threads
 * @property {number} games
 * @property {number} positions_per_second
 * @property {number} last_contact
 * @property {{ passed: number, pending: number, disputed: number }} audits
 * @property {string | null} quarantine
 * @property {string[]} notices
 */

/**
 * @typedef {object} Measurement
 * @property {number} generation
 * @property {number} rating
 * @property {number} margin
 * @property {string} engine
 * @property {string} time_control
 * @property {number} games
 * @property {string | null} caveat
 * @property {string} scale
 * @property {number} time
 */

/**
 * @typedef {object} Status
 * @property {string} run
 * @property {string} name
 * @property {string} game
 * @property {Record<CpuUse, number> & { partial: boolean }} cpu_time
 * @property {(Estimate & { from: number, to: number }) | null} recent_gain
 * @property {string | null} stall
 * @property {number} seconds
 * @property {number} games
 * @property {number} positions
 * @property {{ positions: number, holdout: number, capacity: number }} buffer
 * @property {Net} champion
 * @property {Net} start
 * @property {Generation[]} generations
 * @property {Worker[]} workers
 * @property {Activity} activity
 * @property {Activity[]} pipeline
 * @property {Trainer[]} trainers
 * @property {string} version
 * @property {string} engine_id
 * @property {number} nodes
 * @property {number} rating_nodes
 * @property {boolean} paused
 * @property {import("./tests/types.js").Test[]} tests
 * @property {RunEvent[]} events
 * @property {string[]} damage
 * @property {string | null} advice
 * @property {string | null} growth_advice
 * @property {string | null} doubt
 * @property {Measurement[]} measurements
 * @property {{ games: number, positions: number, unscored: number }} imports
 */

/**
 * @typedef {object} RunSummary
 * @property {string} run
 * @property {string} name
 * @property {string} game
 * @property {number} created
 * @property {boolean} current
 * @property {Net} champion
 * @property {number} games
 * @property {number} seconds
 */

/**
 * @typedef {object} Declaration
 * @property {string} key
 * @property {string} section_meaning
 * @property {string} meaning
 * @property {string} value
 * @property {string | null} default_value
 * @property {string} values
 * @property {string[]} choices
 * @property {boolean} applies
 * @property {boolean} fixed
 */

/** @typedef {{ left: number[], running: boolean }} Clocks */
/** @typedef {{ result: string, line: Step[], plies: number | null, shortest: boolean }} Proof */
/** @typedef {"white" | "black"} Colour */
/** @typedef {{ result: string, ending: string }} Verdict */
/** @typedef {{ start: string, moves: (Step & { opening?: boolean })[] }} Moves */
/** @typedef {{ white: string, black: string, start: string, moves: Step[] }} Transcript */

/**
 * @typedef {object} Step
 * @property {string} san
 * @property {string} uci
 * @property {string} fen
 * @property {string | null} check
 * @property {boolean} capture
 */

/**
 * @typedef {object} Position
 * @property {string} fen
 * @property {Colour} turn
 * @property {string | null} check
 * @property {Step[]} legal
 * @property {Verdict | null} verdict
 */

/**
 * @typedef {object} Game
 * @property {number} id
 * @property {number} revision
 * @property {string} white
 * @property {string} black
 * @property {string} start
 * @property {(Step & { millis: number })[]} moves
 * @property {Position} position
 * @property {Colour | null} draw_offer
 * @property {number[] | null} takebacks_left
 * @property {Clocks | null} clocks
 * @property {string} pgn
 */

/**
 * @typedef {object} GameSummary
 * @property {number} id
 * @property {string} white
 * @property {string} black
 * @property {number} began
 * @property {number} plies
 * @property {string} [note]
 * @property {Verdict | null} verdict
 */

/**
 * @typedef {object} Replay
 * @property {string} white
 * @property {string} black
 * @property {string} start
 * @property {(Step & { score: number | null, opening: boolean })[]} moves
 * @property {string | null} result
 * @property {string | null} ending
 */

/**
 * @typedef {object} MatchProgress
 * @property {"measure" | "match"} kind
 * @property {string} title
 * @property {boolean} running
 * @property {number} pairs
 * @property {number[]} pentanomial
 * @property {(Estimate & { pairs: number })[]} path
 * @property {string | null} note
 * @property {Replay[]} games
 */

/**
 * @typedef {object} DataHealth
 * @property {number} games
 * @property {number} white_wins
 * @property {number} draws
 * @property {number} black_wins
 * @property {number[]} lengths
 * @property {Record<string, number>} endings
 * @property {number} positions
 * @property {number} duplicate_positions
 * @property {number} duplicate_games
 */

/** @typedef {"best" | "good" | "inaccuracy" | "mistake" | "blunder"} Class */
/** @typedef {{ class: Class, preferred: Step | null, isReviewed?: boolean }} Judgement */

/**
 * @typedef {object} Review
 * @property {number} id
 * @property {number} time
 * @property {string} white
 * @property {string} black
 * @property {string} reviewer
 * @property {number} millis
 * @property {string | null} failure
 * @property {Transcript} game
 * @property {boolean} running
 * @property {{ score: number, judgement: Judgement | null }[]} marks
 * @property {(number | null)[]} accuracy
 */

export {};
