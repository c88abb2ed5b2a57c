//! What a node leaves for later ones: the TT store, and the history updates.

use super::history::Context;
use super::node::{Best, Node, NodeType};
use super::tt::TtEntry;
use super::window::Bound;
use super::{Frame, Search, params, rules};
use crate::position::{Move, Position};

impl Search<'_> {
    /// Rewards the last move by what it did to the evaluation, which is known long before a cutoff.
    #[inline(always)]
    pub(super) fn update_history_from_eval(&mut self, node: &Node) {
        let before = self.earlier(1).and_then(|frame| frame.static_eval);
        if let Some((before, now)) = before.zip(node.static_eval) {
            self.update_last_move_history(node.position, rules::eval_history_bonus(-now - before));
        }
    }

    #[inline(always)]
    fn update_last_move_history(&mut self, position: &Position, bonus: i32) {
        if let Some(&Frame { quiet: Some(mv), threats, .. }) = self.earlier(1) {
            self.history.update_butterfly(!position.stm(), mv, threats, bonus);
        }
    }

    #[inline(always)]
    pub(super) fn update_history_on_cutoff(
        &mut self,
        node: &Node,
        context: Context,
        best_move: Move,
        failed: &[Move],
    ) {
        let position = node.position;
        let bonus = rules::history_bonus(node.depth);
        let is_quiet = !position.is_noisy(best_move);
        if is_quiet {
            self.frames[self.ply].killer = Some(best_move);
            self.history.update_quiet(position, best_move, context, bonus);
        } else {
            self.history.update_noisy(position, best_move, bonus);
        }
        for &mv in failed {
            if position.is_noisy(mv) {
                self.history.update_noisy(position, mv, -bonus);
            } else if is_quiet {
                self.history.update_quiet(position, mv, context, -bonus);
            }
        }
    }

    /// Stores the node's result in the TT, and updates the correction history where the result
    /// proves the static evaluation wrong.
    #[inline(always)]
    pub(super) fn store_in_tt(&mut self, node: &Node, best: Best) {
        let bound = node.window.bound_of(best.score);
        let entry = TtEntry { best_move: best.mv, score: best.score, bound, depth: node.depth };
        self.tt.store(node.position.key(), self.ply, entry);

        // A cutoff was expected here and there is none, so the last move is better than it seemed.
        if best.mv.is_none() && node.node_type != NodeType::All {
            let bonus = rules::history_bonus(node.depth) / params::FAIL_LOW_BONUS_DIVISOR;
            self.update_last_move_history(node.position, bonus);
        }
        if let Some(static_eval) = node.static_eval
            && (bound == Bound::Exact || entry.refine(static_eval) != static_eval)
            && !best.mv.is_some_and(|mv| node.position.is_noisy(mv))
            && !best.score.is_decisive()
        {
            self.history.update_correction(node.position, best.score - static_eval, node.depth);
        }
    }
}
