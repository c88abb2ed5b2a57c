//! Every constant of the search. A change to any of them changes how the engine plays.
//!
//! Margins are in the search's centipawns, to which every net's scores are
//! [scaled](crate::evaluator::Scale). Depths are in plies, and reductions in fractions of [`PLY`].

use super::tunable::tunables;
use crate::position::Occupant;

/// Reductions are added up in fractions of a ply, this many to the ply.
pub(super) const PLY: i32 = 1024;
/// A weight of this much leaves a number as it is.
pub(super) const UNIT_WEIGHT: i32 = 1024;
/// No history counter's magnitude exceeds this.
pub(super) const HISTORY_MAX: i32 = 16_384;
/// At most this many of the moves that were tried before a cutoff get a malus.
pub(super) const HISTORY_MAX_MALUS_MOVES: usize = 32;
/// Each table of the correction history is indexed by this many bits of a hash.
pub(super) const CORRECTION_BITS: u32 = 12;
/// A counter of the correction history holds this many units for each centipawn.
pub(super) const CORRECTION_GRAIN: i32 = 128;
/// The value of each piece in static exchange evaluation (SEE), from the pawn up.
pub(super) static SEE_VALUES: [i32; Occupant::PIECES] = [100, 320, 320, 500, 950, 0, 0, 0];

tunables! {
    // Aspiration windows.
    aspiration_min_depth = 4, 2..=8, 1;
    aspiration_margin = 20, 4..=60, 5;
    /// The margin grows by this weight of itself after each failure.
    aspiration_growth = 625, 256..=2048, 200;
    /// Each fail high reduces the depth by a ply, up to this many.
    aspiration_max_reduction = 2, 0..=5, 1;

    // The static evaluation.
    /// The evaluation would fade to nothing at this halfmove clock.
    fifty_move_fade = 220, 150..=600, 40;
    correction_pawn_weight = 540, 0..=3072, 350;
    correction_non_pawn_weight = 676, 0..=3072, 350;
    correction_minor_weight = 466, 0..=3072, 350;
    correction_last_move_weight = 806, 0..=3072, 350;
    correction_continuation_weight = 1086, 0..=3072, 350;
    /// The bonus is this weight of the evaluation's error times the depth.
    correction_bonus_weight = 2678, 256..=8192, 700;
    correction_bonus_max = 1964, 500..=8000, 1000;

    // The transposition table (TT).
    /// An entry from this search is not replaced by an inexact one that is this much shallower.
    tt_keep_depth_lead = 4, 1..=8, 1;
    /// An entry counts as this much shallower for each search since it was written.
    tt_age_penalty = 4, 1..=16, 1;
    /// Up to this depth, a TT cutoff must agree with what is expected of the node.
    tt_node_type_max_depth = 4, 0..=8, 2;
    /// From this halfmove clock on, the fifty-move rule may overturn a stored score.
    tt_max_halfmove_clock = 90, 60..=100, 4;
    /// A quiet move that causes a TT cutoff gets this weight of the history bonus.
    tt_cutoff_bonus_weight = 485, 0..=1536, 300;

    // Internal iterative reduction (IIR).
    iir_min_depth = 3, 2..=9, 1;

    // Depth in hindsight: the reduction of the last move is corrected by what it did to the evaluation.
    hindsight_extension_min_reduction = 3589, 1024..=8192, 800;
    hindsight_reduction_min_reduction = 1080, 256..=8192, 500;
    hindsight_reduction_margin = 49, 0..=300, 25;

    // Razoring.
    razoring_base_margin = 226, 50..=800, 80;
    razoring_margin_per_ply_squared = 215, 40..=600, 60;

    // Reverse futility pruning (RFP).
    rfp_max_depth = 10, 4..=14, 1;
    rfp_base_margin = -2, -60..=100, 15;
    rfp_margin_per_ply = 55, 10..=120, 14;
    rfp_margin_per_ply_squared = 4, 0..=16, 2;
    rfp_improving_margin = 47, 0..=140, 20;
    rfp_correction_weight = 576, 0..=1536, 300;
    /// The score that is returned is this weight of the way from the estimate to beta.
    rfp_beta_weight = 452, 0..=1000, 200;

    // Null move pruning (NMP).
    nmp_min_depth = 3, 1..=6, 1;
    nmp_base_margin = 37, -50..=300, 35;
    nmp_margin_per_ply = 11, 0..=30, 4;
    nmp_base_reduction = 5151, 2048..=7168, 700;
    nmp_reduction_per_ply = 320, 128..=512, 60;
    /// The reduction grows by this for each centipawn by which the estimate exceeds beta.
    nmp_reduction_per_centipawn = 7, 0..=20, 3;
    nmp_max_eval_reduction = 3072, 1024..=6144, 600;

    // ProbCut.
    probcut_min_depth = 5, 3..=10, 1;
    probcut_reduction = 4, 3..=6, 1;
    probcut_margin = 163, 60..=400, 40;
    probcut_improving_margin = 46, 0..=59, 20;

    // Late move pruning (LMP). The counts are in sixteenths of a move.
    lmp_base = 50, 16..=96, 10;
    lmp_per_ply_squared = 6, 2..=24, 3;
    lmp_improving_base = 67, 16..=160, 16;
    lmp_improving_per_ply_squared = 18, 4..=40, 5;

    // Futility pruning. Quiet moves are judged at the depth that LMR would leave.
    futility_max_depth = 8, 3..=14, 1;
    futility_base_margin = 51, 0..=250, 30;
    futility_margin_per_ply = 42, 20..=200, 25;
    bad_noisy_futility_max_depth = 5, 0..=10, 1;
    bad_noisy_futility_base_margin = 48, -50..=400, 50;
    bad_noisy_futility_margin_per_ply = 72, 20..=250, 30;

    // History pruning.
    history_pruning_max_depth = 4, 0..=8, 1;
    history_pruning_margin_per_ply = 3598, 500..=16000, 1500;

    // SEE pruning.
    see_quiet_margin_per_ply = 21, 0..=100, 12;
    see_quiet_margin_per_ply_squared = 6, 0..=30, 4;
    see_noisy_margin_per_ply = 77, 20..=180, 25;
    see_history_weight = 11, 0..=50, 7;

    // Singular extensions.
    singular_min_depth = 6, 4..=10, 1;
    /// The TT entry may be this much shallower than the node.
    singular_tt_depth_margin = 3, 1..=5, 1;
    /// This is in sixteenths of a centipawn.
    singular_margin_per_ply = 15, 4..=48, 5;
    double_extension_margin = 16, 0..=60, 6;
    triple_extension_margin = 56, 20..=300, 20;
    /// At a cut node too shallow for a singular search, the TT move is extended if the static
    /// evaluation is this far below alpha.
    low_depth_extension_margin = 40, 0..=400, 25;
    /// Nothing is extended beyond this multiple of the iteration's depth.
    extension_max_ply_factor = 2, 1..=4, 1;

    // Late move reductions (LMR).
    lmr_min_depth = 2, 2..=4, 1;
    lmr_base = 1060, 0..=2048, 250;
    /// This is the weight of log₂(depth) · log₂(moves).
    lmr_log_weight = 205, 100..=350, 35;
    lmr_noisy = -1090, -2560..=512, 400;
    lmr_pv_node = -586, -2048..=512, 400;
    lmr_cut_node = 586, 0..=2560, 400;
    lmr_tt_pv = -887, -2048..=512, 400;
    lmr_noisy_tt_move = 629, -512..=2048, 400;
    lmr_not_improving = 799, -256..=1536, 350;
    lmr_gives_check = -927, -2048..=256, 400;
    /// This applies once more than `lmr_cutoffs` of the node's children have had a cutoff.
    lmr_many_cutoffs = 416, -256..=2048, 400;
    lmr_cutoffs = 2, 1..=6, 1;
    lmr_quiet_history_weight = 114, 20..=300, 35;
    lmr_noisy_history_weight = 53, 0..=300, 50;
    lmr_per_correction_centipawn = 10, 0..=20, 3;
    /// A reduced move that beats the best score by more than this is searched again a ply deeper.
    lmr_deeper_base_margin = 23, 0..=120, 18;
    lmr_deeper_margin_per_ply = 3, 0..=10, 1;
    /// One that beats it by less than this is searched again a ply shallower.
    lmr_shallower_margin = 3, 0..=30, 5;

    // History.
    history_bonus_per_ply = 315, 60..=700, 80;
    history_bonus_base = 34, -300..=400, 90;
    history_bonus_max = 2200, 800..=5000, 500;
    history_malus_per_ply = 424, 60..=700, 80;
    history_malus_base = 70, -300..=400, 90;
    history_malus_max = 1900, 600..=5000, 500;
    butterfly_bonus_weight = 1513, 256..=2560, 300;
    continuation_bonus_weight = 1384, 256..=2560, 300;
    noisy_bonus_weight = 710, 256..=2560, 300;
    /// The move before an unexpected fail low gets this weight of the history bonus.
    fail_low_bonus_weight = 626, 0..=2048, 300;
    fail_low_continuation_bonus_weight = 480, 0..=2048, 300;
    eval_history_bonus_per_centipawn = 5, 0..=24, 3;
    eval_history_bonus_max = 1335, 100..=2500, 350;

    // Move ordering.
    /// How much the victim's value counts in MVV-LVA, against the capture history.
    mvv_weight = 23, 4..=28, 5;
    capture_history_weight = 764, 128..=1024, 200;
    /// A capture may lose this weight of its history and still be tried before the quiet moves.
    good_noisy_history_weight = 16, 0..=64, 12;
    /// A quiet check gains this over its history, so that it is tried before the rest are pruned.
    quiet_check_bonus = 5764, 0..=24000, 3500;
    /// A piece gains this by leaving a square that a lesser piece attacks.
    threat_escape_bonus = 9056, 0..=24000, 4000;
    /// It loses this by going to one.
    threat_entry_malus = 12368, 0..=24000, 4000;

    // Quiescence search.
    /// A static evaluation this far above beta stands pat without a look at the TT.
    quiescence_lazy_margin = 0, 0..=400, 40;
    quiescence_futility_margin = 182, 20..=400, 45;
    quiescence_max_moves = 4, 1..=8, 1;
    /// A score that reaches beta is moved this weight of the way back to it.
    quiescence_beta_weight = 479, 0..=900, 220;

    // Time management. Shares and factors are in percent.
    /// Time is shared out as if this many moves remained, whenever more may.
    time_moves_to_go = 20, 10..=40, 3;
    time_increment_share = 80, 40..=95, 8;
    /// An iteration under way may go on to this factor of the optimum time.
    time_hard_limit_factor = 450, 200..=800, 60;
    /// No move takes more than this share of the clock, less the reserve.
    time_max_clock_share = 60, 30..=80, 6;
    /// This much of the clock is kept for when the system takes the CPU away.
    time_reserve_millis = 200, 0..=1000, 40;
    /// Without an increment to pay for them, this many moves' overhead is kept too, or that of all
    /// the moves until more time is added.
    time_reserved_overheads = 10, 2..=20, 2;
    /// The soft limit is this factor of the optimum time, if the best move took no nodes.
    time_soft_limit_base = 210, 170..=300, 15;
    /// That factor falls by this much as the best move's share of the nodes rises to all of them.
    time_soft_limit_node_share = 155, 80..=169, 12;
    /// The soft limit takes this factor if the best move has just changed.
    time_unstable_factor = 125, 100..=180, 10;
    /// That factor falls by this much for each iteration that has kept the move.
    time_stability_step = 5, 0..=8, 1;
    time_max_stability = 8, 2..=10, 1;
    /// The soft limit doubles if the score falls by this many centipawns, and in proportion.
    time_score_drop = 100, 40..=400, 25;
    time_max_score_drop = 40, 0..=100, 10;
    time_max_score_rise = 10, 0..=30, 5;
}

/// `number` times `weight`, in which [`UNIT_WEIGHT`] stands for one.
#[inline(always)]
pub(super) fn weigh(number: i32, weight: i32) -> i32 {
    (number * weight) >> UNIT_WEIGHT.ilog2()
}
