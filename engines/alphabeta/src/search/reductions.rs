//! The rules that make a search shallower. Their constants are in `params`.

use super::node::{Node, NodeType};
use super::params::{self, PLY, weigh};
use super::picker::Pick;

/// Internal iterative reduction (IIR): a position without a TT move is probably unimportant, and
/// its moves are badly ordered.
#[inline(always)]
pub(super) fn internal_iterative_reduction(node: &Node) -> i32 {
    let is_deep = node.depth >= params::iir_min_depth();
    i32::from(is_deep & (node.node_type != NodeType::All) & node.tt_move().is_none())
}

/// The plies to add in hindsight, once it is known that the last move, which LMR reduced by
/// `reduction`, raised the static evaluation by `gain`.
#[inline(always)]
pub(super) fn hindsight_extension(node: &Node, reduction: i32, gain: i32) -> i32 {
    let extends = (reduction >= params::hindsight_extension_min_reduction()) & (gain > 0);
    let reduces = (reduction >= params::hindsight_reduction_min_reduction())
        & (gain < -params::hindsight_reduction_margin())
        & (node.depth > 1)
        & !node.tt_pv;
    i32::from(extends) - i32::from(reduces)
}

/// Late move reduction (LMR): how much shallower to try the move after `tried` others, in fractions
/// of a ply. `cutoffs` counts those among the node's children.
#[inline(always)]
pub(super) fn late_move_reduction(
    node: &Node,
    pick: Pick,
    tried: i32,
    gives_check: bool,
    cutoffs: i32,
) -> i32 {
    let is_pv = node.node_type == NodeType::Pv;
    if node.depth < params::lmr_min_depth() || tried <= i32::from(is_pv) {
        return 0;
    }
    let when = |condition: bool, reduction: i32| i32::from(condition) * reduction;
    let history_weight = if pick.is_quiet {
        params::lmr_quiet_history_weight()
    } else {
        params::lmr_noisy_history_weight()
    };
    base_reduction(node.depth, tried)
        + when(!pick.is_quiet, params::lmr_noisy())
        + when(is_pv, params::lmr_pv_node())
        + when(node.node_type == NodeType::Cut, params::lmr_cut_node())
        + when(node.tt_pv, params::lmr_tt_pv())
        + when(node.has_noisy_tt_move(), params::lmr_noisy_tt_move())
        + when(!node.improving, params::lmr_not_improving())
        + when(gives_check, params::lmr_gives_check())
        + when(cutoffs > params::lmr_cutoffs(), params::lmr_many_cutoffs())
        - weigh(pick.history, history_weight)
        - params::lmr_per_correction_centipawn() * node.correction.abs()
}

/// The plies to add when a reduced move is searched again, because it beat the best score so far by
/// `lead`.
#[inline(always)]
pub(super) fn re_search_extension(depth: i32, lead: i32) -> i32 {
    let deeper = params::lmr_deeper_base_margin() + params::lmr_deeper_margin_per_ply() * depth;
    i32::from(lead > deeper) - i32::from(lead < params::lmr_shallower_margin())
}

/// The reduction by depth and move number alone, in fractions of a ply.
#[inline(always)]
pub(super) fn base_reduction(depth: i32, tried: i32) -> i32 {
    params::lmr_base() + weigh(weigh(log2(depth), log2(tried + 1)), params::lmr_log_weight())
}

/// The binary logarithm in fractions of [`PLY`], linear between powers of two. It is in integers
/// because floating-point logarithms differ between platforms.
#[inline(always)]
fn log2(number: i32) -> i32 {
    static TABLE: [i16; 256] = {
        let mut table = [0; _];
        let mut number: i32 = 1;
        while number < 256 {
            let whole = number.ilog2() as i32;
            table[number as usize] = (whole * PLY + ((number * PLY) >> whole) - PLY) as i16;
            number += 1;
        }
        table
    };
    TABLE[usize::from(number as u8)].into()
}
