//! Every tunable constant of the search. Margins are in centipawns and depths in plies. A change to
//! any of them changes how the engine plays.

use crate::position::Occupant;

// Aspiration windows.

pub(super) const ASPIRATION_MIN_DEPTH: i32 = 4;
pub(super) const ASPIRATION_MARGIN: i32 = 25;
/// The margin is multiplied by this after each failure.
pub(super) const ASPIRATION_GROWTH: i32 = 2;
/// Each fail high reduces the depth by a ply, up to this many.
pub(super) const ASPIRATION_MAX_REDUCTION: i32 = 2;

// Internal iterative reduction (IIR).

pub(super) const IIR_MIN_DEPTH: i32 = 4;

// Reverse futility pruning (RFP).

pub(super) const RFP_MAX_DEPTH: i32 = 8;
pub(super) const RFP_MARGIN_PER_PLY: i32 = 75;

// Null move pruning (NMP).

pub(super) const NMP_MIN_DEPTH: i32 = 3;
pub(super) const NMP_BASE_REDUCTION: i32 = 4;
pub(super) const NMP_DEPTH_DIVISOR: i32 = 3;
/// The reduction grows by a ply for each such lead of the evaluation over beta.
pub(super) const NMP_EVAL_DIVISOR: i32 = 200;
pub(super) const NMP_MAX_EVAL_REDUCTION: i32 = 3;

// Late move pruning (LMP).

/// This many moves are tried, plus the square of the depth.
pub(super) const LMP_BASE_MOVES: i32 = 3;

// Futility pruning, at the depth that LMR would leave.

pub(super) const FUTILITY_MAX_DEPTH: i32 = 7;
pub(super) const FUTILITY_BASE_MARGIN: i32 = 120;
pub(super) const FUTILITY_MARGIN_PER_PLY: i32 = 100;

// Static exchange evaluation (SEE), and SEE pruning.

/// The value of each piece, from the pawn up.
pub(super) static SEE_VALUES: [i32; Occupant::PIECES] = [100, 320, 320, 500, 950, 0, 0, 0];
pub(super) const SEE_MAX_DEPTH: i32 = 8;
pub(super) const SEE_QUIET_MARGIN_PER_PLY: i32 = 50;
pub(super) const SEE_NOISY_MARGIN_PER_PLY: i32 = 90;

// Singular extensions.

pub(super) const SINGULAR_MIN_DEPTH: i32 = 6;
/// The TT entry may be this much shallower than the node.
pub(super) const SINGULAR_TT_DEPTH_MARGIN: i32 = 3;
pub(super) const SINGULAR_BETA_MARGIN_PER_PLY: i32 = 2;
pub(super) const SINGULAR_DEPTH_DIVISOR: i32 = 2;
pub(super) const DOUBLE_EXTENSION_MARGIN: i32 = 30;
/// Nothing is extended beyond this multiple of the iteration's depth.
pub(super) const EXTENSION_MAX_PLY_FACTOR: usize = 2;

// Late move reductions (LMR).

/// Reductions are added up in fractions of a ply, this many to the ply.
pub(super) const LMR_PLY: i32 = 256;
pub(super) const LMR_MIN_DEPTH: i32 = 2;
/// With the divisor, this gives about 0.8 + ln(depth) · ln(moves) / 2.4 plies.
pub(super) const LMR_BASE: i32 = 205;
pub(super) const LMR_DIVISOR: i32 = 5 * LMR_PLY;
pub(super) const LMR_PV_NODE: i32 = -LMR_PLY;
pub(super) const LMR_CUT_NODE: i32 = LMR_PLY;
pub(super) const LMR_NOT_IMPROVING: i32 = LMR_PLY / 2;
pub(super) const LMR_GIVES_CHECK: i32 = -LMR_PLY;
pub(super) const LMR_NOISY: i32 = -LMR_PLY;
/// A quiet move with this much history is reduced by a ply less.
pub(super) const LMR_HISTORY_PER_PLY: i32 = 8192;
/// A reduced move that beats alpha by more than this margin is searched again a ply deeper.
pub(super) const LMR_DEEPER_BASE_MARGIN: i32 = 60;
pub(super) const LMR_DEEPER_MARGIN_PER_PLY: i32 = 2;

// History.

/// No counter's magnitude exceeds this.
pub(super) const HISTORY_MAX: i32 = 16_384;
pub(super) const HISTORY_BONUS_PER_PLY: i32 = 300;
pub(super) const HISTORY_BONUS_OFFSET: i32 = 200;
pub(super) const HISTORY_BONUS_MAX: i32 = 2400;
/// At most this many of the moves that were tried before a cutoff get a malus.
pub(super) const HISTORY_MAX_MALUS_MOVES: usize = 32;
/// The move before an unexpected fail low gets the history bonus divided by this.
pub(super) const FAIL_LOW_BONUS_DIVISOR: i32 = 2;
pub(super) const EVAL_HISTORY_BONUS_PER_CENTIPAWN: i32 = 8;
pub(super) const EVAL_HISTORY_BONUS_MAX: i32 = 1200;

// Correction history.

/// Pawn structures are hashed to this many bits.
pub(super) const CORRECTION_BITS: u32 = 12;
/// A counter holds this many units for each centipawn.
pub(super) const CORRECTION_GRAIN: i32 = 128;
/// The bonus is this times the evaluation's error times the depth.
pub(super) const CORRECTION_BONUS_SCALE: i32 = 2;
pub(super) const CORRECTION_BONUS_MAX: i32 = HISTORY_MAX / 4;

// Move ordering.

/// How much the victim's value counts in MVV-LVA, against the capture history.
pub(super) const MVV_WEIGHT: i32 = 16;
pub(super) const CAPTURE_HISTORY_DIVISOR: i32 = 2;
/// A quiet check gains this over its history, so that it is tried before the rest are pruned.
pub(super) const QUIET_CHECK_BONUS: i32 = 8192;

// The transposition table (TT).

/// An entry from this search is not replaced by an inexact one that is this much shallower.
pub(super) const TT_KEEP_DEPTH_LEAD: i32 = 4;

// Time management.

/// Time is shared out as if this many moves remained, whenever more may.
pub(super) const TIME_MOVES_TO_GO: u32 = 22;
pub(super) const TIME_INCREMENT_SHARE: f64 = 0.75;
/// An iteration under way may go on to this many times the optimum time.
pub(super) const TIME_HARD_LIMIT_FACTOR: u32 = 4;
/// No move takes more than this share of the clock.
pub(super) const TIME_MAX_CLOCK_SHARE: f64 = 0.6;
/// Without an increment to pay for them, this many moves' overhead is kept in reserve.
pub(super) const TIME_RESERVED_OVERHEADS: u32 = 10;
/// The soft limit is this many times the optimum time, if the best move took no nodes.
pub(super) const TIME_SOFT_LIMIT_BASE: f64 = 2.0;
/// That factor falls by this much as the best move's share of the nodes rises to all of them.
pub(super) const TIME_SOFT_LIMIT_NODE_SHARE: f64 = 1.5;
