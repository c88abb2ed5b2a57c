//! The rules for pruning, extensions and history bonuses. Their constants are in `params`.

use cozy_chess::Piece;

use super::node::{Node, NodeType};
use super::params::{self, PLY, weigh};
use super::picker::Pick;
use super::reductions::base_reduction;
use super::see::see_ge;
use super::window::Bound;
use crate::score::Score;

/// How far from the last score the aspiration window starts, if `depth` is enough to use one.
#[inline(always)]
pub(super) fn aspiration_margin(depth: i32) -> Option<i32> {
    (depth >= params::aspiration_min_depth()).then_some(params::aspiration_margin())
}

/// A root that keeps failing high has a good move, and only its score is open.
#[inline(always)]
pub(super) fn aspiration_reduction(fail_highs: i32) -> i32 {
    fail_highs.min(params::aspiration_max_reduction())
}

/// The score of a TT cutoff. A shallow one must also agree with what is expected of the node.
#[inline(always)]
pub(super) fn tt_cutoff(node: &Node) -> Option<Score> {
    let entry = node.entry?;
    let fails_high = entry.score >= node.window.beta;
    let is_expected = fails_high == (node.node_type == NodeType::Cut);
    let cuts = (node.node_type != NodeType::Pv)
        & (entry.depth >= node.depth)
        & entry.causes_cutoff(node.window)
        & (is_expected | (node.depth > params::tt_node_type_max_depth()))
        & (i32::from(node.position.halfmove_clock()) < params::tt_max_halfmove_clock());
    cuts.then_some(entry.score)
}

/// Razoring: the node is so far below alpha that only a capture could help.
#[inline(always)]
pub(super) fn razoring_prunes(node: &Node, estimate: Score) -> bool {
    let margin = params::razoring_base_margin()
        + params::razoring_margin_per_ply_squared() * node.depth * node.depth;
    estimate + margin < node.window.alpha
}

/// Reverse futility pruning (RFP): the node is so far above beta that a shallow search will not
/// bring it back. An evaluation that needed much correction is trusted less.
#[inline(always)]
pub(super) fn reverse_futility_prunes(node: &Node, estimate: Score) -> bool {
    let depth = node.depth;
    let margin = params::rfp_base_margin()
        + (params::rfp_margin_per_ply() + params::rfp_margin_per_ply_squared() * depth) * depth
        - params::rfp_improving_margin() * i32::from(node.improving)
        + weigh(node.correction.abs(), params::rfp_correction_weight());
    !node.tt_pv
        & (depth <= params::rfp_max_depth())
        & (estimate - margin.max(0) >= node.window.beta)
}

/// Null move pruning (NMP): how much shallower to search after a null move, if that might still
/// reach beta. With only pawns, zugzwang is too common.
#[inline(always)]
pub(super) fn null_move_reduction(node: &Node, estimate: Score) -> Option<i32> {
    let position = node.position;
    let pieces = position.ours() - position.pieces(Piece::Pawn) - position.pieces(Piece::King);
    let lead = estimate - node.window.beta;
    let margin = params::nmp_base_margin() - params::nmp_margin_per_ply() * node.depth;
    let is_worth_trying = (node.node_type == NodeType::Cut)
        & (node.depth >= params::nmp_min_depth())
        & (lead >= margin.max(0))
        & !pieces.is_empty();
    is_worth_trying.then(|| {
        let for_depth = params::nmp_reduction_per_ply() * node.depth;
        let for_lead = params::nmp_reduction_per_centipawn() * lead;
        (params::nmp_base_reduction() + for_depth + for_lead.min(params::nmp_max_eval_reduction()))
            / PLY
    })
}

/// ProbCut: a capture that reaches this score in a shallow search would reach beta in a full one.
/// There is none if the TT says that no move does.
#[inline(always)]
pub(super) fn probcut_beta(node: &Node) -> Option<Score> {
    let margin =
        params::probcut_margin() - params::probcut_improving_margin() * i32::from(node.improving);
    let beta = node.window.beta + margin;
    let is_worth_trying = node.depth >= params::probcut_min_depth()
        && node.node_type == NodeType::Cut
        && !beta.is_decisive()
        && node.entry.is_none_or(|entry| entry.score >= beta);
    is_worth_trying.then_some(beta)
}

/// Late move pruning (LMP): once this many moves have failed, the remaining quiet ones will too.
#[inline(always)]
pub(super) fn late_move_limit(node: &Node) -> i32 {
    let squared = node.depth * node.depth;
    let sixteenths = if node.improving {
        params::lmp_improving_base() + params::lmp_improving_per_ply_squared() * squared
    } else {
        params::lmp_base() + params::lmp_per_ply_squared() * squared
    };
    sixteenths / 16
}

/// Futility pruning: the node is so far below `alpha` that no quiet move will reach it, unless by
/// giving check. The attack that follows a sacrifice is made of such checks.
#[inline(always)]
pub(super) fn futility_prunes(node: &Node, tried: i32, alpha: Score) -> bool {
    let depth = (node.depth - base_reduction(node.depth, tried) / PLY).max(0);
    let margin = params::futility_base_margin() + params::futility_margin_per_ply() * depth;
    depth <= params::futility_max_depth()
        && node.static_eval.is_some_and(|eval| eval + margin <= alpha)
}

/// Futility pruning of the captures that lose material.
#[inline(always)]
pub(super) fn bad_noisy_futility_prunes(node: &Node, alpha: Score) -> bool {
    let margin = params::bad_noisy_futility_base_margin()
        + params::bad_noisy_futility_margin_per_ply() * node.depth;
    node.depth <= params::bad_noisy_futility_max_depth()
        && node.static_eval.is_some_and(|eval| eval + margin <= alpha)
}

/// History pruning: the quiet move has failed so often that a shallow search need not try it.
#[inline(always)]
pub(super) fn history_prunes(node: &Node, pick: Pick) -> bool {
    pick.is_quiet
        & (node.depth <= params::history_pruning_max_depth())
        & (pick.history < -params::history_pruning_margin_per_ply() * node.depth)
}

/// SEE pruning: the move gives away more material than a search this shallow could justify.
#[inline(always)]
pub(super) fn see_prunes(node: &Node, pick: Pick) -> bool {
    let per_ply = if pick.is_quiet {
        params::see_quiet_margin_per_ply() + params::see_quiet_margin_per_ply_squared() * node.depth
    } else {
        params::see_noisy_margin_per_ply()
    };
    let margin = per_ply * node.depth + weigh(pick.history, params::see_history_weight());
    !see_ge(node.position, pick.mv, -margin.max(0))
}

/// Nothing is extended at the root, or so far from it that the search might explode.
#[inline(always)]
pub(super) fn may_extend(ply: usize, iteration: i32) -> bool {
    (1..params::extension_max_ply_factor() * iteration).contains(&(ply as i32))
}

/// The singular beta: the TT move is singular if no other move reaches this score. There is none if
/// the TT entry is not to be trusted that far.
#[inline(always)]
pub(super) fn singular_beta(node: &Node) -> Option<Score> {
    let entry = node.entry.filter(|entry| {
        node.depth >= params::singular_min_depth()
            && entry.depth >= node.depth - params::singular_tt_depth_margin()
            && entry.bound != Bound::Upper
            && !entry.score.is_decisive()
    })?;
    Some(entry.score - params::singular_margin_per_ply() * node.depth / 16)
}

/// The depth at which the other moves are searched against the singular beta.
#[inline(always)]
pub(super) fn singular_depth(depth: i32) -> i32 {
    (depth - 1) / 2
}

/// The extension of a singular move, when the best other move is `shortfall` below the singular
/// beta. A wide gap earns a double extension, and a quiet move can earn a triple one.
#[inline(always)]
pub(super) fn singular_extension(node: &Node, shortfall: i32) -> i32 {
    let double = node.node_type != NodeType::Pv && shortfall > params::double_extension_margin();
    let triple =
        double && shortfall > params::triple_extension_margin() && !node.has_noisy_tt_move();
    1 + i32::from(double) + i32::from(triple)
}

/// A TT move that failed high from a position that looks bad is probably singular.
#[inline(always)]
pub(super) fn low_depth_extension(node: &Node) -> i32 {
    let looks_bad = |eval| eval + params::low_depth_extension_margin() <= node.window.alpha;
    i32::from(
        node.depth < params::singular_min_depth()
            && node.node_type == NodeType::Cut
            && node.entry.is_some_and(|entry| entry.bound == Bound::Lower)
            && node.static_eval.is_some_and(looks_bad),
    )
}

/// The history bonus of a move that causes a cutoff.
#[inline(always)]
pub(super) fn history_bonus(depth: i32) -> i32 {
    (params::history_bonus_base() + params::history_bonus_per_ply() * depth)
        .clamp(0, params::history_bonus_max())
}

/// The history malus of the moves that were tried before it.
#[inline(always)]
pub(super) fn history_malus(depth: i32) -> i32 {
    (params::history_malus_base() + params::history_malus_per_ply() * depth)
        .clamp(0, params::history_malus_max())
}

/// The history bonus of a quiet move that raises the static evaluation by `gain`.
#[inline(always)]
pub(super) fn eval_history_bonus(gain: i32) -> i32 {
    let max = params::eval_history_bonus_max();
    (params::eval_history_bonus_per_centipawn() * gain).clamp(-max, max)
}
