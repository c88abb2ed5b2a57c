//! The rules for pruning, reductions, extensions and history bonuses. Their constants are in
//! `params`.

use cozy_chess::Piece;

use super::node::{Node, NodeType};
use super::params::{self, LMR_PLY};
use super::see::see_ge;
use super::window::Bound;
use crate::position::Move;
use crate::score::Score;

/// A move that is about to be searched, as the rules see it.
#[derive(Clone, Copy)]
pub(super) struct MoveInfo {
    pub(super) mv: Move,
    /// How many moves came before it.
    pub(super) index: i32,
    /// Its history, if it is quiet.
    pub(super) quiet_history: Option<i32>,
}

/// How far from the last score the aspiration window starts, if `depth` is enough to use one.
#[inline(always)]
pub(super) fn aspiration_margin(depth: i32) -> Option<i32> {
    (depth >= params::ASPIRATION_MIN_DEPTH).then_some(params::ASPIRATION_MARGIN)
}

/// A root that keeps failing high has a good move, and only its score is open.
#[inline(always)]
pub(super) fn aspiration_reduction(fail_highs: i32) -> i32 {
    fail_highs.min(params::ASPIRATION_MAX_REDUCTION)
}

/// Internal iterative reduction (IIR): a position without a TT move is probably unimportant, and
/// its moves are badly ordered.
#[inline(always)]
pub(super) fn internal_iterative_reduction(node: &Node) -> i32 {
    let is_deep = node.depth >= params::IIR_MIN_DEPTH;
    i32::from(is_deep && node.node_type != NodeType::All && node.tt_move().is_none())
}

/// Reverse futility pruning (RFP): the node is so far above beta that a shallow search will not
/// bring it back.
#[inline(always)]
pub(super) fn reverse_futility_prunes(node: &Node, estimate: Score) -> bool {
    let margin = params::RFP_MARGIN_PER_PLY * (node.depth - i32::from(node.improving));
    node.depth <= params::RFP_MAX_DEPTH && estimate - margin >= node.window.beta
}

/// Null move pruning (NMP): how much shallower to search after a null move, if that might still
/// reach beta. With only pawns, zugzwang is too common.
#[inline(always)]
pub(super) fn null_move_reduction(node: &Node, estimate: Score) -> Option<i32> {
    let position = node.position;
    let pieces = position.ours() - position.pieces(Piece::Pawn) - position.pieces(Piece::King);
    let lead = estimate - node.window.beta;
    (node.depth >= params::NMP_MIN_DEPTH && lead >= 0 && !pieces.is_empty()).then(|| {
        let for_lead = (lead / params::NMP_EVAL_DIVISOR).min(params::NMP_MAX_EVAL_REDUCTION);
        params::NMP_BASE_REDUCTION + node.depth / params::NMP_DEPTH_DIVISOR + for_lead
    })
}

/// Late move pruning (LMP): so many moves have failed that the remaining quiet ones will too.
#[inline(always)]
pub(super) fn late_move_prunes(node: &Node, tried: i32) -> bool {
    tried >= (params::LMP_BASE_MOVES + node.depth * node.depth) >> i32::from(!node.improving)
}

/// Futility pruning: the node is so far below `alpha` that no quiet move will reach it, unless by
/// giving check. The attack that follows a sacrifice is made of such checks.
#[inline(always)]
pub(super) fn futility_prunes(node: &Node, tried: i32, alpha: Score) -> bool {
    let depth = (node.depth - lmr_base(node.depth, tried) / LMR_PLY).max(0);
    let margin = params::FUTILITY_BASE_MARGIN + params::FUTILITY_MARGIN_PER_PLY * depth;
    depth <= params::FUTILITY_MAX_DEPTH
        && node.static_eval.is_some_and(|eval| eval + margin <= alpha)
}

/// SEE pruning: the move gives away more material than a search this shallow could justify.
#[inline(always)]
pub(super) fn see_prunes(node: &Node, info: MoveInfo) -> bool {
    let per_ply = match info.quiet_history {
        Some(_) => params::SEE_QUIET_MARGIN_PER_PLY,
        None => params::SEE_NOISY_MARGIN_PER_PLY,
    };
    node.depth <= params::SEE_MAX_DEPTH && !see_ge(node.position, info.mv, -per_ply * node.depth)
}

/// Nothing is extended at the root, or so far from it that the search might explode.
#[inline(always)]
pub(super) fn may_extend(ply: usize, iteration: i32) -> bool {
    (1..params::EXTENSION_MAX_PLY_FACTOR * iteration as usize).contains(&ply)
}

/// The singular beta: the TT move is singular if no other move reaches this score. There is none if
/// the TT entry is not to be trusted that far.
#[inline(always)]
pub(super) fn singular_beta(node: &Node) -> Option<Score> {
    let entry = node.entry.filter(|entry| {
        node.depth >= params::SINGULAR_MIN_DEPTH
            && entry.depth >= node.depth - params::SINGULAR_TT_DEPTH_MARGIN
            && entry.bound != Bound::Upper
            && !entry.score.is_decisive()
    })?;
    Some(entry.score - params::SINGULAR_BETA_MARGIN_PER_PLY * node.depth)
}

/// The depth at which the other moves are searched against the singular beta.
#[inline(always)]
pub(super) fn singular_depth(depth: i32) -> i32 {
    (depth - 1) / params::SINGULAR_DEPTH_DIVISOR
}

/// The extension of a singular move, when the best other move is `shortfall` below the singular
/// beta. A wide gap earns a double extension.
#[inline(always)]
pub(super) fn singular_extension(node: &Node, shortfall: i32) -> i32 {
    1 + i32::from(node.node_type != NodeType::Pv && shortfall > params::DOUBLE_EXTENSION_MARGIN)
}

/// Late move reduction (LMR): how much shallower to try a move first.
#[inline(always)]
pub(super) fn late_move_reduction(node: &Node, info: MoveInfo, gives_check: bool) -> i32 {
    if node.depth < params::LMR_MIN_DEPTH || info.index <= i32::from(node.node_type == NodeType::Pv)
    {
        return 0;
    }
    let mut reduction = lmr_base(node.depth, info.index);
    reduction += match node.node_type {
        NodeType::Pv => params::LMR_PV_NODE,
        NodeType::Cut => params::LMR_CUT_NODE,
        NodeType::All => 0,
    };
    reduction += if node.improving { 0 } else { params::LMR_NOT_IMPROVING };
    reduction += if gives_check { params::LMR_GIVES_CHECK } else { 0 };
    reduction += match info.quiet_history {
        Some(history) => -(history * LMR_PLY / params::LMR_HISTORY_PER_PLY),
        None => params::LMR_NOISY,
    };
    (reduction / LMR_PLY).clamp(0, node.depth - 2)
}

/// A reduced move that beats alpha by a wide `lead` is searched again a ply deeper than usual.
#[inline(always)]
pub(super) fn lmr_deeper_extension(depth: i32, lead: i32) -> i32 {
    i32::from(lead > params::LMR_DEEPER_BASE_MARGIN + params::LMR_DEEPER_MARGIN_PER_PLY * depth)
}

/// The history bonus of a move that causes a cutoff, which is also the malus of those tried before
/// it.
#[inline(always)]
pub(super) fn history_bonus(depth: i32) -> i32 {
    (params::HISTORY_BONUS_PER_PLY * depth - params::HISTORY_BONUS_OFFSET)
        .min(params::HISTORY_BONUS_MAX)
}

/// The history bonus of a quiet move that raises the static evaluation by `gain`.
#[inline(always)]
pub(super) fn eval_history_bonus(gain: i32) -> i32 {
    let max = params::EVAL_HISTORY_BONUS_MAX;
    (params::EVAL_HISTORY_BONUS_PER_CENTIPAWN * gain).clamp(-max, max)
}

/// The reduction by depth and move number alone, in fractions of [`LMR_PLY`].
#[inline(always)]
fn lmr_base(depth: i32, index: i32) -> i32 {
    params::LMR_BASE + log2(depth) * log2(index + 1) / params::LMR_DIVISOR
}

/// The binary logarithm in fractions of [`LMR_PLY`], linear between powers of two. It is in
/// integers because floating-point logarithms differ between platforms.
#[inline(always)]
fn log2(number: i32) -> i32 {
    let whole = number.max(1).ilog2();
    whole as i32 * LMR_PLY + ((number * LMR_PLY) >> whole) - LMR_PLY
}
