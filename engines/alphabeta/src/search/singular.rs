//! Singular extensions: the TT move is searched deeper if no other move comes close to it.

use std::ops::ControlFlow::{self, Break, Continue};

use super::node::{Best, Node, NodeType};
use super::window::Window;
use super::{Search, Searched, rules};
use crate::score::Score;

impl Search<'_> {
    /// The extension of the TT move, which is negative if other moves are as good. It breaks with a
    /// score if another move also reaches beta (multi-cut).
    #[inline(always)]
    pub(super) fn tt_move_extension(&mut self, node: &Node) -> Searched<ControlFlow<Score, i32>> {
        let excluded = node.tt_move();
        if excluded.is_none() || !rules::may_extend(self.ply(), self.iteration) {
            return Ok(Continue(0));
        }
        let Some(singular_beta) = rules::singular_beta(node) else {
            return Ok(Continue(rules::low_depth_extension(node)));
        };
        let is_cut = node.node_type == NodeType::Cut;
        let node_type = if is_cut { NodeType::Cut } else { NodeType::All };
        let window = Window::null_at(singular_beta);
        let depth = rules::singular_depth(node.depth);
        let others = self.singular_search(&Node { window, depth, node_type, excluded, ..*node })?;
        let beta = node.window.beta;
        Ok(if others.score < singular_beta {
            Continue(rules::singular_extension(node, singular_beta - others.score))
        } else if node.node_type != NodeType::Pv
            && others.score >= beta
            && !others.score.is_decisive()
        {
            Break(others.score)
        } else if is_cut || node.entry.is_some_and(|entry| entry.score >= beta) {
            Continue(-2)
        } else {
            Continue(0)
        })
    }

    /// Searches all moves but the TT move. It is not inlined, because it is rare.
    #[inline(never)]
    fn singular_search(&mut self, node: &Node) -> Searched<Best> {
        self.simd.run(
            #[inline(always)]
            || self.search_moves(node, 0),
        )
    }
}
