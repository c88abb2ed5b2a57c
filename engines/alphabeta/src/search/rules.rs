//! Where the search looks less far, or further. Margins are in centipawns and depths in plies.

use cozy_chess::Piece;

use super::exchange::gains_at_least;
use super::node::{Kind, Node};
use super::table::Bound;
use crate::Score;
use crate::position::Move;

/// A move that is about to be searched, as the rules see it.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub(super) mv: Move,
    /// How many moves came before it.
    pub(super) index: i32,
    /// Its history, if it is quiet.
    pub(super) quiet_history: Option<i32>,
}

/// Aspiration: how far from the last score the root's window starts, from which depth on.
#[inline(always)]
pub(super) fn aspiration_margin(depth: i32) -> Option<i32> {
    const MIN_DEPTH: i32 = 4;
    const MARGIN: i32 = 25;
    (depth >= MIN_DEPTH).then_some(MARGIN)
}

/// A root that keeps failing high has a good move, and only its score is open.
#[inline(always)]
pub(super) fn aspiration_reduction(fail_highs: i32) -> i32 {
    const MAX: i32 = 2;
    fail_highs.min(MAX)
}

/// A position without a move in the table is probably unimportant, and badly ordered.
#[inline(always)]
pub(super) fn unknown_position_reduction(node: &Node) -> i32 {
    const MIN_DEPTH: i32 = 4;
    i32::from(node.depth >= MIN_DEPTH && node.kind != Kind::All && node.table_move().is_none())
}

/// Reverse futility: so far above beta that a shallow search will not bring it back.
#[inline(always)]
pub(super) fn is_safely_ahead(node: &Node, estimate: Score) -> bool {
    const MAX_DEPTH: i32 = 8;
    const MARGIN_PER_PLY: i32 = 75;
    let margin = MARGIN_PER_PLY * (node.depth - i32::from(node.improving));
    node.depth <= MAX_DEPTH && estimate - margin >= node.window.beta
}

/// Null move: how much shallower to search after passing, if passing might still reach beta. With
/// only pawns, having to move is too often a disadvantage.
#[inline(always)]
pub(super) fn null_move_reduction(node: &Node, estimate: Score) -> Option<i32> {
    const MIN_DEPTH: i32 = 3;
    const BASE: i32 = 4;
    const LEAD_PER_PLY: i32 = 200;
    const MAX_FOR_LEAD: i32 = 3;
    let position = node.position;
    let pieces = position.ours() - position.pieces(Piece::Pawn) - position.pieces(Piece::King);
    let lead = estimate - node.window.beta;
    (node.depth >= MIN_DEPTH && lead >= 0 && !pieces.is_empty())
        .then(|| BASE + node.depth / 3 + (lead / LEAD_PER_PLY).min(MAX_FOR_LEAD))
}

/// Late move pruning: enough quiet moves have failed that the rest will too.
#[inline(always)]
pub(super) fn has_tried_enough(node: &Node, tried: i32) -> bool {
    const BASE: i32 = 3;
    tried >= (BASE + node.depth * node.depth) >> i32::from(!node.improving)
}

/// Futility: so far below `alpha` that no quiet move will reach it, unless by giving check. The
/// attack that follows a sacrifice is made of such checks.
#[inline(always)]
pub(super) fn is_futile(node: &Node, tried: i32, alpha: Score) -> bool {
    const MAX_DEPTH: i32 = 7;
    const BASE: i32 = 120;
    const MARGIN_PER_PLY: i32 = 100;
    let depth = (node.depth - base_reduction(node.depth, tried) / PLY).max(0);
    let margin = BASE + MARGIN_PER_PLY * depth;
    depth <= MAX_DEPTH && node.evaluation.is_some_and(|evaluation| evaluation + margin <= alpha)
}

/// The move gives away more material than a search this shallow could justify.
#[inline(always)]
pub(super) fn loses_too_much(node: &Node, attempt: Attempt) -> bool {
    const MAX_DEPTH: i32 = 8;
    const QUIET_PER_PLY: i32 = 50;
    const NOISY_PER_PLY: i32 = 90;
    let per_ply = if attempt.quiet_history.is_some() { QUIET_PER_PLY } else { NOISY_PER_PLY };
    node.depth <= MAX_DEPTH && !gains_at_least(node.position, attempt.mv, -per_ply * node.depth)
}

/// Singular extension: the score that another move must reach to rival the table's, if the table's
/// is trusted enough to ask.
#[inline(always)]
pub(super) fn rival_threshold(node: &Node) -> Option<Score> {
    const MIN_DEPTH: i32 = 6;
    const MAX_SHORTFALL: i32 = 3;
    const MARGIN_PER_PLY: i32 = 2;
    let entry = node.entry.filter(|entry| {
        node.depth >= MIN_DEPTH
            && entry.depth >= node.depth - MAX_SHORTFALL
            && entry.bound != Bound::Upper
            && !entry.score.is_decisive()
    })?;
    Some(entry.score - MARGIN_PER_PLY * node.depth)
}

/// By how much a move without a rival is extended, when the best other one falls `shortfall` short.
#[inline(always)]
pub(super) fn singular_extension(node: &Node, shortfall: i32) -> i32 {
    const MARGIN_FOR_TWO: i32 = 30;
    1 + i32::from(node.kind != Kind::Pv && shortfall > MARGIN_FOR_TWO)
}

/// A reduced move that beats alpha by a wide `lead` is searched again a ply deeper than usual.
#[inline(always)]
pub(super) fn surprise_extension(depth: i32, lead: i32) -> i32 {
    const BASE: i32 = 60;
    const MARGIN_PER_PLY: i32 = 2;
    i32::from(lead > BASE + MARGIN_PER_PLY * depth)
}

/// Late move reduction: how much shallower to try a move first.
#[inline(always)]
pub(super) fn late_move_reduction(node: &Node, attempt: Attempt, gives_check: bool) -> i32 {
    const MIN_DEPTH: i32 = 2;
    const HISTORY_PER_PLY: i32 = 8192;
    if node.depth < MIN_DEPTH || attempt.index <= i32::from(node.kind == Kind::Pv) {
        return 0;
    }
    let mut reduction = base_reduction(node.depth, attempt.index);
    reduction += match node.kind {
        Kind::Pv => -PLY,
        Kind::Cut => PLY,
        Kind::All => 0,
    };
    reduction += if node.improving { 0 } else { PLY / 2 };
    reduction -= if gives_check { PLY } else { 0 };
    reduction -= attempt.quiet_history.map_or(PLY, |history| history * PLY / HISTORY_PER_PLY);
    (reduction / PLY).clamp(0, node.depth - 2)
}

/// What the history gains for a move that refutes, and loses for those tried before it.
#[inline(always)]
pub(super) fn history_bonus(depth: i32) -> i32 {
    const PER_PLY: i32 = 300;
    const OFFSET: i32 = 200;
    const MAX: i32 = 2400;
    (PER_PLY * depth - OFFSET).min(MAX)
}

/// What the history gains for a quiet move that raises the evaluation by `gain`.
#[inline(always)]
pub(super) fn evaluation_bonus(gain: i32) -> i32 {
    const PER_CENTIPAWN: i32 = 8;
    const MAX: i32 = 1200;
    (PER_CENTIPAWN * gain).clamp(-MAX, MAX)
}

/// Reductions are added up in fractions of a ply, this many to the ply.
const PLY: i32 = 256;

/// About 0.8 + ln(depth) · ln(moves) / 2.4 plies.
#[inline(always)]
fn base_reduction(depth: i32, index: i32) -> i32 {
    const BASE: i32 = 205;
    const DIVISOR: i32 = 5 * PLY;
    BASE + log2(depth) * log2(index + 1) / DIVISOR
}

/// The binary logarithm in fractions of [`PLY`], linear between powers of two. It is in integers
/// because floating-point logarithms differ between platforms.
#[inline(always)]
fn log2(number: i32) -> i32 {
    let whole = number.max(1).ilog2();
    whole as i32 * PLY + ((number * PLY) >> whole) - PLY
}
