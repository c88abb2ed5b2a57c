//! The recursion: one node, and the loop over its moves.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::node::{Best, Node, NodeType};
use super::params::HISTORY_MAX_MALUS_MOVES;
use super::picker::{MovePicker, Pick};
use super::rules::{self, MoveInfo};
use super::window::Window;
use super::{Search, Searched};
use crate::position::{Move, PlacedPiece, Position, Threats};
use crate::score::Score;

impl Search<'_> {
    /// The score of `position` to `depth`: exact if it is inside `window`, else a bound.
    pub(super) fn search(
        &mut self,
        position: &Position,
        window: Window,
        depth: i32,
        node_type: NodeType,
    ) -> Searched {
        if depth <= 0 {
            return self.quiescence(position, window, node_type);
        }
        self.simd.run(
            #[inline(always)]
            || self.search_node(position, window, depth, node_type),
        )
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        position: &Position,
        mut window: Window,
        depth: i32,
        node_type: NodeType,
    ) -> Searched {
        if self.ply > 0 {
            if let Some(score) = self.tablebase_score(position) {
                return Ok(score);
            }
            if let Some(score) = self.final_score(position) {
                return Ok(score);
            }
            // Mate distance pruning: no line from here beats a mate that is nearer to the root.
            window.alpha = window.alpha.max(Score::mated_at(self.ply));
            window.beta = window.beta.min(-Score::mated_at(self.ply + 1));
            if window.alpha >= window.beta {
                return Ok(window.alpha);
            }
        }

        // The TT slot has been prefetched, and arrives while the position is evaluated.
        let (static_eval, improving) = self.static_eval_and_improving(position);
        let entry = self.tt.probe(position.key(), self.ply);
        if let Some(entry) = entry
            && node_type != NodeType::Pv
            && entry.depth >= depth
            && entry.causes_cutoff(window)
        {
            return Ok(entry.score);
        }

        let mut node = Node {
            position,
            window,
            depth,
            node_type,
            entry,
            static_eval,
            improving,
            excluded: None,
        };
        self.frames[self.ply + 1].killer = None;
        self.update_history_from_eval(&node);
        if let Some(score) = self.prune_node(&node)? {
            return Ok(score);
        }
        node.depth -= if self.ply > 0 { rules::internal_iterative_reduction(&node) } else { 0 };

        let best = self.search_moves(&node)?;
        if self.ply > 0 || self.root.is_first_pv() {
            self.store_in_tt(&node, best);
        }
        Ok(best.score)
    }

    #[inline(always)]
    fn tablebase_score(&self, position: &Position) -> Option<Score> {
        let score = self.shared.tablebases?.probe(position, self.ply)?;
        self.shared.tablebase_hits.fetch_add(1, Relaxed);
        Some(score)
    }

    /// The static evaluation, unless in check, and whether it rose over the last two plies.
    #[inline(always)]
    fn static_eval_and_improving(&mut self, position: &Position) -> (Option<Score>, bool) {
        let static_eval = (!position.is_check()).then(|| self.evaluate(position));
        self.frames[self.ply].static_eval = static_eval;
        let earlier = self.earlier(2).and_then(|frame| frame.static_eval);
        (static_eval, static_eval > earlier)
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, position: &Position) -> Score {
        self.history.correct(position, self.evaluator.evaluate(position))
    }

    /// Tries RFP and NMP. It returns a score if the node's moves need no search.
    #[inline(always)]
    fn prune_node(&mut self, node: &Node) -> Searched<Option<Score>> {
        let window = node.window;
        let Some(estimate) = node.estimate().filter(|estimate| {
            node.node_type != NodeType::Pv && !estimate.is_decisive() && !window.beta.is_decisive()
        }) else {
            return Ok(None);
        };
        if rules::reverse_futility_prunes(node, estimate) {
            return Ok(Some(estimate.midpoint(window.beta)));
        }
        match rules::null_move_reduction(node, estimate) {
            Some(reduction)
                if self.earlier(1).is_some_and(|frame| frame.played != PlacedPiece::NONE) =>
            {
                self.null_move_search(node, reduction)
            }
            _ => Ok(None),
        }
    }

    /// The score after a null move, if even that reaches beta.
    fn null_move_search(&mut self, node: &Node, reduction: i32) -> Searched<Option<Score>> {
        let mut child = node.position.clone();
        child.play_null_move();
        self.tt.prefetch(child.key());
        let score = -self.descend(&child, PlacedPiece::NONE, None, |search, child| {
            search.search(child, -node.window, node.depth - reduction, NodeType::All)
        })?;
        let beta = node.window.beta;
        Ok((score >= beta).then(|| if score.is_decisive() { beta } else { score }))
    }

    #[inline(always)]
    fn search_moves(&mut self, node: &Node) -> Searched<Best> {
        let position = node.position;
        let context = self.context(Threats::against_stm(position));
        self.frames[self.ply].threats = context.threats;
        let first = if self.ply == 0 { self.root_move(node) } else { node.tt_move() };
        let mut picker = MovePicker::all(position, first, self.frames[self.ply].killer, context);
        let mut window = node.window;
        let mut best = Best { score: -Score::INFINITE, mv: None };
        let mut failed = ArrayVec::<Move, HISTORY_MAX_MALUS_MOVES>::new();
        let mut index = -1;

        loop {
            let may_prune = self.ply > 0 && !best.score.is_loss();
            if may_prune && rules::late_move_prunes(node, index + 1) {
                picker.skip_quiets();
            } else if may_prune && rules::futility_prunes(node, index + 1, window.alpha) {
                picker.skip_quiets_but_checks();
            }
            let Some(Pick { mv, quiet_history }) = picker.next(self.history) else { break };
            if Some(mv) == node.excluded || (self.ply == 0 && !self.root.allows(mv)) {
                continue;
            }
            index += 1;
            let info = MoveInfo { mv, index, quiet_history };
            if may_prune && !picker.is_known_to_pass_see(mv) && rules::see_prunes(node, info) {
                continue;
            }
            let extension = match self.extension(node, mv)? {
                Continue(plies) => plies,
                Break(score) => return Ok(Best { score, mv: None }),
            };

            let nodes_before = self.nodes;
            let score = self.search_move(node, info, window, node.depth - 1 + extension)?;
            if self.ply == 0 {
                self.root.add_nodes(mv, self.nodes - nodes_before);
            }
            best.score = best.score.max(score);
            if score > window.alpha {
                window.alpha = score;
                best.mv = Some(mv);
                if node.node_type == NodeType::Pv {
                    self.update_pv(mv, score);
                }
                if score >= window.beta {
                    self.update_history_on_cutoff(node, context, mv, &failed);
                    break;
                }
            }
            failed.try_push(mv).ok();
        }

        if index < 0 {
            best.score = match (node.excluded, node.static_eval) {
                (Some(_), _) => node.window.alpha,
                (None, Some(_)) => Score::DRAW,
                (None, None) => Score::mated_at(self.ply),
            };
        }
        Ok(best)
    }

    /// The root starts with its best move so far, even if the TT has lost it.
    fn root_move(&self, node: &Node) -> Option<Move> {
        if self.iteration > 1 { Some(Move::pack(self.root.best().first)) } else { node.tt_move() }
    }

    /// The singular extension of `mv`, if it is the TT move and no other comes close. It breaks
    /// with a score if another move also reaches beta (multi-cut).
    #[inline(always)]
    fn extension(&mut self, node: &Node, mv: Move) -> Searched<ControlFlow<Score, i32>> {
        if !rules::may_extend(self.ply, self.iteration) || Some(mv) != node.tt_move() {
            return Ok(Continue(0));
        }
        let Some(singular_beta) = rules::singular_beta(node) else {
            return Ok(Continue(0));
        };
        let node_type = if node.node_type == NodeType::Cut { NodeType::Cut } else { NodeType::All };
        let window = Window::null_at(singular_beta);
        let depth = rules::singular_depth(node.depth);
        let others =
            self.singular_search(&Node { window, depth, node_type, excluded: Some(mv), ..*node })?;
        Ok(if others.score < singular_beta {
            Continue(rules::singular_extension(node, singular_beta - others.score))
        } else if singular_beta >= node.window.beta {
            Break(singular_beta)
        } else {
            Continue(-i32::from(node.node_type == NodeType::Cut))
        })
    }

    /// Searches all moves but the TT move. It is not inlined, because it is rare.
    #[inline(never)]
    fn singular_search(&mut self, node: &Node) -> Searched<Best> {
        self.simd.run(
            #[inline(always)]
            || self.search_moves(node),
        )
    }

    /// PVS: searches the first move in full. A later one must first beat alpha in a null window, at
    /// the LMR depth and then at the full one.
    #[inline(always)]
    fn search_move(&mut self, node: &Node, info: MoveInfo, window: Window, depth: i32) -> Searched {
        self.after_move(
            node.position,
            info.mv,
            #[inline(always)]
            |search, child| {
                let mut probe = |window: Window, depth, node_type| {
                    Ok(-search.search(child, -window, depth, node_type)?)
                };
                if info.index == 0 {
                    return probe(window, depth, node.node_type.of_first_child());
                }
                let null_window = Window::null_at(window.alpha + 1);
                let reduction = rules::late_move_reduction(node, info, child.is_check());
                let mut score = probe(null_window, depth - reduction, NodeType::Cut)?;
                if score > window.alpha && reduction > 0 {
                    let node_type =
                        if node.node_type == NodeType::Cut { NodeType::All } else { NodeType::Cut };
                    let extension = rules::lmr_deeper_extension(depth, score - window.alpha);
                    score = probe(null_window, depth + extension, node_type)?;
                }
                if score > window.alpha && node.node_type == NodeType::Pv {
                    score = probe(window, depth, NodeType::Pv)?;
                }
                Ok(score)
            },
        )
    }

    /// Makes `mv`, followed by the line below it, the PV from here.
    fn update_pv(&mut self, mv: Move, score: Score) {
        let (here, below) = self.frames.split_at_mut(self.ply + 1);
        if self.ply == 0 {
            return self.root.promote(mv, &below[0].pv, score);
        }
        let pv = &mut here[self.ply].pv;
        pv.clear();
        pv.push(mv);
        pv.extend(below[0].pv.iter().copied());
    }
}
