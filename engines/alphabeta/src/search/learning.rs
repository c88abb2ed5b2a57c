//! What a node leaves for later ones: its result in the table, and lessons in the history.

use super::history::Context;
use super::node::{Best, Kind, Node};
use super::table::{Bound, Entry};
use super::{Frame, Search, rules};
use crate::position::{Move, Position};

impl Search<'_> {
    /// Rewards the last move by what it did to the evaluation, which is known long before a refutation.
    #[inline(always)]
    pub(super) fn learn_from_evaluation(&mut self, node: &Node) {
        let before = self.earlier(1).and_then(|frame| frame.evaluation);
        if let Some((before, now)) = before.zip(node.evaluation) {
            self.reward_last_move(node.position, rules::evaluation_bonus(-now - before));
        }
    }

    #[inline(always)]
    fn reward_last_move(&mut self, position: &Position, bonus: i32) {
        if let Some(&Frame { quiet: Some(mv), threats, .. }) = self.earlier(1) {
            self.history.reward_anywhere(!position.mover(), mv, threats, bonus);
        }
    }

    #[inline(always)]
    pub(super) fn reward_refutation(
        &mut self,
        node: &Node,
        context: Context,
        refutation: Move,
        failed: &[Move],
    ) {
        let position = node.position;
        let bonus = rules::history_bonus(node.depth);
        let is_quiet = !position.is_noisy(refutation);
        if is_quiet {
            self.frames[self.ply].killer = Some(refutation);
            self.history.reward_quiet(position, refutation, context, bonus);
        } else {
            self.history.reward_noisy(position, refutation, bonus);
        }
        for &mv in failed {
            if position.is_noisy(mv) {
                self.history.reward_noisy(position, mv, -bonus);
            } else if is_quiet {
                self.history.reward_quiet(position, mv, context, -bonus);
            }
        }
    }

    /// Stores the node's result, and learns from it where it proves the evaluation wrong.
    #[inline(always)]
    pub(super) fn remember(&mut self, node: &Node, best: Best) {
        let bound = node.window.bound_of(best.score);
        let entry = Entry { best_move: best.mv, score: best.score, bound, depth: node.depth };
        self.table.store(node.position.key(), self.ply, entry);

        // A refutation was expected here and there is none, so the last move is better than it seemed.
        if best.mv.is_none() && node.kind != Kind::All {
            self.reward_last_move(node.position, rules::history_bonus(node.depth) / 2);
        }
        if let Some(evaluation) = node.evaluation
            && (bound == Bound::Exact || entry.refine(evaluation) != evaluation)
            && !best.mv.is_some_and(|mv| node.position.is_noisy(mv))
            && !best.score.is_decisive()
        {
            self.history.learn_correction(node.position, best.score - evaluation, node.depth);
        }
    }
}
