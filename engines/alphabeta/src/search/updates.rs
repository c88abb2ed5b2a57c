//! What a node leaves for later ones: the TT store, and the history updates.

use super::history::Context;
use super::node::{Best, Node, NodeType};
use super::params::{self, weigh};
use super::picker::Pick;
use super::stack::Frame;
use super::tt::TtEntry;
use super::window::Bound;
use super::{Search, rules};
use crate::position::{Move, Position};
use crate::score::Score;

impl Search<'_> {
    /// Rewards the last move by its `gain` in evaluation, which is known long before a cutoff.
    #[inline(always)]
    pub(super) fn update_history_from_eval(&mut self, position: &Position, gain: i32) {
        if let &Frame { quiet: Some(mv), attacked, .. } = self.earlier(1) {
            let bonus = rules::eval_history_bonus(gain);
            self.history.update_butterfly(!position.stm(), mv, attacked, bonus);
        }
    }

    /// Rewards a quiet TT move as a follow-up to the last two moves, if its `score` reaches beta.
    #[inline(always)]
    pub(super) fn update_history_on_tt_cutoff(&mut self, node: &Node, score: Score) {
        let position = node.position;
        if let Some(mv) = node.tt_move()
            && score >= node.window.beta
            && !position.is_noisy(mv)
        {
            let bonus = weigh(rules::history_bonus(node.depth), params::tt_cutoff_bonus_weight());
            for earlier in self.last_moves() {
                self.history.update_continuation(earlier, position.arrival(mv), bonus);
            }
        }
    }

    #[inline(always)]
    pub(super) fn update_history_on_cutoff(
        &mut self,
        node: &Node,
        context: &Context,
        best: Pick,
        failed: &[Move],
    ) {
        let position = node.position;
        let bonus = rules::history_bonus(node.depth);
        let malus = rules::history_malus(node.depth);
        self.stack.here().cutoffs += 1;
        if best.is_quiet {
            self.stack.here().killer = Some(best.mv);
            self.history.update_quiet(position, best.mv, context, bonus);
        } else {
            self.history.update_noisy(position, best.mv, bonus);
        }
        for &mv in failed {
            if position.is_noisy(mv) {
                self.history.update_noisy(position, mv, -malus);
            } else if best.is_quiet {
                self.history.update_quiet(position, mv, context, -malus);
            }
        }
    }

    /// Stores the node's result in the TT, and updates the correction history where the result
    /// proves the static evaluation wrong.
    #[inline(always)]
    pub(super) fn store_in_tt(&mut self, node: &Node, best: Best) {
        let position = node.position;
        let bound = node.window.bound_of(best.score);
        let entry = TtEntry {
            best_move: best.mv,
            score: best.score,
            bound,
            depth: node.depth,
            was_pv: node.tt_pv,
        };
        self.tt.store(position.tt_key(), self.ply(), entry);

        if best.mv.is_none() && node.node_type != NodeType::All {
            self.update_history_on_fail_low(node);
        }
        if let Some(static_eval) = node.static_eval
            && (bound == Bound::Exact || entry.refine(static_eval) != static_eval)
            && !best.mv.is_some_and(|mv| position.is_noisy(mv))
            && !best.score.is_decisive()
        {
            let error = best.score - static_eval;
            self.history.correction.update(position, self.last_moves(), error, node.depth);
        }
    }

    /// A cutoff was expected here and there is none, so the last move is better than it seemed.
    #[inline(always)]
    fn update_history_on_fail_low(&mut self, node: &Node) {
        if let &Frame { quiet: Some(mv), attacked, played, .. } = self.earlier(1) {
            let bonus = rules::history_bonus(node.depth);
            let butterfly_bonus = weigh(bonus, params::fail_low_bonus_weight());
            self.history.update_butterfly(!node.position.stm(), mv, attacked, butterfly_bonus);
            let continuation_bonus = weigh(bonus, params::fail_low_continuation_bonus_weight());
            self.history.update_continuation(self.earlier(2).played, played, continuation_bonus);
        }
    }
}
