//! The recursion: one node, and the loop over its moves.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::node::{Best, Node, NodeType};
use super::params::{HISTORY_MAX_MALUS_MOVES, PLY};
use super::picker::{MovePicker, Pick};
use super::window::Window;
use super::{Search, Searched, reductions, rules};
use crate::position::{Move, Position, Threats};
use crate::score::Score;

/// How far the loop over a node's moves has come.
#[derive(Clone, Copy)]
struct Progress {
    window: Window,
    best_score: Score,
    /// The moves before this one, pruned ones included.
    tried: i32,
}

impl Search<'_> {
    /// The score of `position` to `depth`: exact if it is inside `window`, else a bound.
    #[inline(always)]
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
        self.search_deeper(position, window, depth, node_type)
    }

    fn search_deeper(
        &mut self,
        position: &Position,
        window: Window,
        depth: i32,
        node_type: NodeType,
    ) -> Searched {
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
        let ply = self.ply();
        if ply > 0 {
            if let Some(score) = self.tablebase_score(position) {
                return Ok(score);
            }
            if let Some(score) = self.final_score(position) {
                return Ok(score);
            }
            // Mate distance pruning: no line from here beats a mate that is nearer to the root.
            window.alpha = window.alpha.max(Score::mated_at(ply));
            window.beta = window.beta.min(-Score::mated_at(ply + 1));
            if window.alpha >= window.beta {
                return Ok(window.alpha);
            }
        }

        let mut node = self.visit(position, window, depth, node_type);
        if let Some(score) = rules::tt_cutoff(&node) {
            self.update_history_on_tt_cutoff(&node, score);
            return Ok(score);
        }
        if let Some(gain) = self.last_move_gain(&node) {
            self.update_history_from_eval(position, gain);
            node.depth += reductions::hindsight_extension(&node, self.earlier(1).reduction, gain);
        }
        self.stack.prepare_children();
        if let Some(score) = self.prune_node(&node)? {
            return Ok(score);
        }
        node.depth -= if ply > 0 { reductions::internal_iterative_reduction(&node) } else { 0 };
        let extension = match self.tt_move_extension(&node)? {
            Continue(plies) => plies,
            Break(score) => return Ok(score),
        };

        let best = self.search_moves(&node, extension)?;
        if ply > 0 || self.root.is_first_pv() {
            self.store_in_tt(&node, best);
        }
        Ok(best.score)
    }

    #[inline(always)]
    fn tablebase_score(&self, position: &Position) -> Option<Score> {
        let score = self.shared.tablebases?.probe(position, self.ply())?;
        self.shared.tablebase_hits.fetch_add(1, Relaxed);
        Some(score)
    }

    /// Evaluates `position`, and looks it up in the TT. The TT bucket has been prefetched, and
    /// arrives meanwhile.
    #[inline(always)]
    fn visit<'p>(
        &mut self,
        position: &'p Position,
        window: Window,
        depth: i32,
        node_type: NodeType,
    ) -> Node<'p> {
        let correction = self.correction(position);
        let static_eval = (!position.is_check()).then(|| self.evaluate(position, correction));
        self.stack.here().static_eval = static_eval;
        let entry = self.tt.probe(position.tt_key(), self.ply());
        Node {
            position,
            window,
            depth,
            node_type,
            entry,
            tt_pv: (node_type == NodeType::Pv) | entry.is_some_and(|entry| entry.was_pv),
            static_eval,
            correction,
            improving: static_eval > self.earlier(2).static_eval,
            excluded: None,
        }
    }

    /// By how much the last move raised the static evaluation for the side that made it.
    #[inline(always)]
    fn last_move_gain(&self, node: &Node) -> Option<i32> {
        Some(-node.static_eval? - self.earlier(1).static_eval?)
    }

    /// Searches the node's moves, and the TT move `extension` plies deeper than the others.
    #[inline(always)]
    pub(super) fn search_moves(&mut self, node: &Node, extension: i32) -> Searched<Best> {
        let position = node.position;
        let is_root = self.ply() == 0;
        let context = self.context(Threats::against_stm(position));
        self.stack.here().attacked = context.threats.attacked();
        let first = if is_root { self.root_move(node) } else { node.tt_move() };
        let mut picker = MovePicker::all(position, first, self.stack.here().killer, &context);
        let late_move_limit = rules::late_move_limit(node);
        let mut window = node.window;
        let mut best = Best { score: -Score::INFINITE, mv: None };
        let mut failed = ArrayVec::<Move, HISTORY_MAX_MALUS_MOVES>::new();
        let mut count = 0;

        loop {
            let may_prune = !is_root && !best.score.is_loss();
            if may_prune && count >= late_move_limit {
                picker.skip_quiets();
            } else if may_prune && rules::futility_prunes(node, count, window.alpha) {
                picker.skip_quiets_but_checks();
            }
            let Some(pick) = picker.next(self.history) else { break };
            let mv = pick.mv;
            if Some(mv) == node.excluded || (is_root && !self.root.allows(mv)) {
                continue;
            }
            let progress = Progress { window, best_score: best.score, tried: count };
            count += 1;
            if may_prune {
                if picker.is_at_bad_noisy() && rules::bad_noisy_futility_prunes(node, window.alpha)
                {
                    break;
                }
                if rules::history_prunes(node, pick)
                    || !picker.is_exempt_from_see(mv) && rules::see_prunes(node, pick)
                {
                    continue;
                }
            }

            let nodes_before = self.nodes;
            let depth = node.depth - 1 + if Some(mv) == first { extension } else { 0 };
            let score = self.search_move(node, pick, progress, depth)?;
            if is_root {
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
                    self.update_history_on_cutoff(node, &context, pick, &failed);
                    break;
                }
            }
            failed.try_push(mv).ok();
        }

        if count == 0 {
            best.score = match (node.excluded, node.static_eval) {
                (Some(_), _) => node.window.alpha,
                (None, Some(_)) => Score::DRAW,
                (None, None) => Score::mated_at(self.ply()),
            };
        }
        Ok(best)
    }

    /// The root starts with its best move so far, even if the TT has lost it.
    fn root_move(&self, node: &Node) -> Option<Move> {
        if self.iteration > 1 { Some(Move::pack(self.root.best().first)) } else { node.tt_move() }
    }

    /// PVS: searches the first move in full. A later one must first beat alpha in a null window, at
    /// the LMR depth and then at the full one.
    #[inline(always)]
    fn search_move(
        &mut self,
        node: &Node,
        pick: Pick,
        Progress { window, best_score, tried }: Progress,
        mut depth: i32,
    ) -> Searched {
        self.after_move(
            node.position,
            pick,
            #[inline(always)]
            |search, child| {
                if tried == 0 {
                    let node_type = node.node_type.of_first_child();
                    return Ok(-search.search(child, -window, depth, node_type)?);
                }
                let null_window = -Window::null_at(window.alpha + 1);
                let cutoffs = search.stack.here().cutoffs;
                let reduction =
                    reductions::late_move_reduction(node, pick, tried, child.is_check(), cutoffs);
                let reduced = (depth - reduction / PLY).max(1).min(depth);
                search.stack.parent().reduction = reduction;
                let mut score = -search.search(child, null_window, reduced, NodeType::Cut)?;
                search.stack.parent().reduction = 0;
                if score > window.alpha && reduced < depth {
                    depth += reductions::re_search_extension(depth, score - best_score);
                    if reduced < depth {
                        let node_type = node.node_type.of_later_child();
                        score = -search.search(child, null_window, depth, node_type)?;
                    }
                }
                if score > window.alpha && node.node_type == NodeType::Pv {
                    score = -search.search(child, -window, depth, NodeType::Pv)?;
                }
                Ok(score)
            },
        )
    }

    /// Makes `mv`, followed by the line below it, the PV from here.
    fn update_pv(&mut self, mv: Move, score: Score) {
        if self.ply() == 0 {
            self.root.promote(mv, self.stack.child_pv(), score);
        } else {
            self.stack.extend_pv(mv);
        }
    }
}
