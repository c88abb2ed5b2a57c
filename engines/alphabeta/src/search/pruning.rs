//! The ways to be done with a node before its moves are searched: razoring, RFP, NMP and ProbCut.

use super::node::{Node, NodeType};
use super::picker::MovePicker;
use super::see::see_ge;
use super::tt::TtEntry;
use super::window::{Bound, Window};
use super::{Search, Searched, params, rules};
use crate::position::{PlacedPiece, Threats};
use crate::score::Score;

impl Search<'_> {
    /// A score for the node, if its moves need no search.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node) -> Searched<Option<Score>> {
        let window = node.window;
        let Some(estimate) = node.estimate().filter(|estimate| {
            node.node_type != NodeType::Pv && !estimate.is_decisive() && !window.beta.is_decisive()
        }) else {
            return Ok(None);
        };
        if rules::reverse_futility_prunes(node, estimate) {
            return Ok(Some(estimate.towards(window.beta, params::rfp_beta_weight())));
        }
        if rules::razoring_prunes(node, estimate) {
            return self.quiescence(node.position, window, node.node_type).map(Some);
        }
        if let Some(reduction) = rules::null_move_reduction(node, estimate)
            && self.earlier(1).played != PlacedPiece::NONE
            && let Some(score) = self.null_move_search(node, reduction)?
        {
            return Ok(Some(score));
        }
        match rules::probcut_beta(node) {
            Some(beta) => self.probcut(node, beta),
            None => Ok(None),
        }
    }

    /// The score after a null move, if even that reaches beta.
    #[inline(always)]
    fn null_move_search(&mut self, node: &Node, reduction: i32) -> Searched<Option<Score>> {
        let mut child = node.position.clone();
        child.play_null_move();
        self.tt.prefetch(child.tt_key());
        let score = -self.descend(&child, PlacedPiece::NONE, None, |search, child| {
            search.search(child, -node.window, node.depth - reduction, NodeType::All)
        })?;
        let beta = node.window.beta;
        Ok((score >= beta).then(|| if score.is_decisive() { beta } else { score }))
    }

    /// A score that reaches the node's beta, if a capture reaches the higher `beta` first in
    /// quiescence and then in a shallow search. It is not inlined, because it is rare.
    #[inline(never)]
    fn probcut(&mut self, node: &Node, beta: Score) -> Searched<Option<Score>> {
        let position = node.position;
        let window = Window::null_at(beta);
        let depth = (node.depth - params::probcut_reduction()).max(0);
        let needed = node.static_eval.map_or(0, |eval| beta - eval);
        let context = self.context(Threats::default());
        let mut picker = MovePicker::all(position, node.tt_move(), None, &context);
        picker.keep_only_good_noisy();
        while let Some(pick) = picker.next(self.history) {
            if !see_ge(position, pick.mv, needed) {
                continue;
            }
            let score = -self.after_move(position, pick, |search, child| {
                let score = search.quiescence(child, -window, NodeType::All)?;
                if -score >= beta && depth > 0 {
                    search.search(child, -window, depth, NodeType::All)
                } else {
                    Ok(score)
                }
            })?;
            if score >= beta {
                let entry = TtEntry {
                    best_move: Some(pick.mv),
                    score,
                    bound: Bound::Lower,
                    depth: depth + 1,
                    was_pv: node.tt_pv,
                };
                self.tt.store(position.tt_key(), self.ply(), entry);
                let margin = if score.is_decisive() { 0 } else { beta - node.window.beta };
                return Ok(Some(score - margin));
            }
        }
        Ok(None)
    }
}
