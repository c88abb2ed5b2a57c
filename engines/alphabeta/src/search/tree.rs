//! The recursion: one node, and the loop over its moves.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::node::{Best, Kind, Node, Window};
use super::picker::{Pick, Picker};
use super::rules::{self, Attempt};
use super::{Search, Searched};
use crate::Score;
use crate::position::{Man, Move, Position, Threats};

/// How many failed moves of a node are marked down in the history.
const MAX_FAILED: usize = 32;

impl Search<'_> {
    /// The score of `position` to `depth`: exact if it is inside `window`, else a bound.
    pub(super) fn search(
        &mut self,
        position: &Position,
        window: Window,
        depth: i32,
        kind: Kind,
    ) -> Searched {
        if depth <= 0 {
            return self.quiesce(position, window, kind);
        }
        self.simd.run(
            #[inline(always)]
            || self.search_node(position, window, depth, kind),
        )
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        position: &Position,
        mut window: Window,
        depth: i32,
        kind: Kind,
    ) -> Searched {
        if self.ply > 0 {
            if let Some(score) = self.tablebase_score(position) {
                return Ok(score);
            }
            if let Some(score) = self.final_score(position) {
                return Ok(score);
            }
            // No line from here beats a mate that is nearer to the root.
            window.alpha = window.alpha.max(Score::mated_at(self.ply));
            window.beta = window.beta.min(-Score::mated_at(self.ply + 1));
            if window.alpha >= window.beta {
                return Ok(window.alpha);
            }
        }

        // The table's slot has been asked for, and arrives while the position is evaluated.
        let (evaluation, improving) = self.assess(position);
        let entry = self.table.probe(position.key(), self.ply);
        if let Some(entry) = entry
            && kind != Kind::Pv
            && entry.depth >= depth
            && entry.settles(window)
        {
            return Ok(entry.score);
        }

        let mut node =
            Node { position, window, depth, kind, entry, evaluation, improving, excluded: None };
        self.frames[self.ply + 1].killer = None;
        self.learn_from_evaluation(&node);
        if let Some(score) = self.prune_node(&node)? {
            return Ok(score);
        }
        node.depth -= if self.ply > 0 { rules::unknown_position_reduction(&node) } else { 0 };

        let best = self.search_moves(&node)?;
        if self.ply > 0 || self.root.is_first_rank() {
            self.remember(&node, best);
        }
        Ok(best.score)
    }

    #[inline(always)]
    fn tablebase_score(&self, position: &Position) -> Option<Score> {
        let score = self.shared.tablebases?.probe(position, self.ply)?;
        self.shared.tablebase_hits.fetch_add(1, Relaxed);
        Some(score)
    }

    /// The static evaluation, unless in check, and whether it rose since the mover's last turn.
    #[inline(always)]
    fn assess(&mut self, position: &Position) -> (Option<Score>, bool) {
        let evaluation = (!position.is_check()).then(|| self.evaluate(position));
        self.frames[self.ply].evaluation = evaluation;
        let earlier = self.earlier(2).and_then(|frame| frame.evaluation);
        (evaluation, evaluation > earlier)
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, position: &Position) -> Score {
        self.history.correct(position, self.evaluator.evaluate(position))
    }

    /// A score for a node that is so far outside its window that its moves need no search.
    #[inline(always)]
    fn prune_node(&mut self, node: &Node) -> Searched<Option<Score>> {
        let window = node.window;
        let Some(estimate) = node.estimate().filter(|estimate| {
            node.kind != Kind::Pv && !estimate.is_decisive() && !window.beta.is_decisive()
        }) else {
            return Ok(None);
        };
        if rules::is_safely_ahead(node, estimate) {
            return Ok(Some(estimate.midpoint(window.beta)));
        }
        match rules::null_move_reduction(node, estimate) {
            Some(reduction) if self.earlier(1).is_some_and(|frame| frame.played != Man::NOBODY) => {
                self.try_passing(node, reduction)
            }
            _ => Ok(None),
        }
    }

    /// The score after passing, if even that reaches beta.
    fn try_passing(&mut self, node: &Node, reduction: i32) -> Searched<Option<Score>> {
        let mut passed = node.position.clone();
        passed.pass();
        self.table.prefetch(passed.key());
        let score = -self.descend(&passed, Man::NOBODY, None, |search, passed| {
            search.search(passed, -node.window, node.depth - reduction, Kind::All)
        })?;
        let beta = node.window.beta;
        Ok((score >= beta).then(|| if score.is_decisive() { beta } else { score }))
    }

    #[inline(always)]
    fn search_moves(&mut self, node: &Node) -> Searched<Best> {
        let (position, context) =
            (node.position, self.context(Threats::against_mover(node.position)));
        self.frames[self.ply].threats = context.threats;
        let first = if self.ply == 0 { self.root_move(node) } else { node.table_move() };
        let mut picker = Picker::all(position, first, self.frames[self.ply].killer, context);
        let mut window = node.window;
        let mut best = Best { score: -Score::INFINITE, mv: None };
        let mut failed = ArrayVec::<Move, MAX_FAILED>::new();
        let mut index = -1;

        loop {
            let may_prune = self.ply > 0 && !best.score.is_loss();
            if may_prune && rules::has_tried_enough(node, index + 1) {
                picker.skip_quiets();
            } else if may_prune && rules::is_futile(node, index + 1, window.alpha) {
                picker.skip_quiets_but_checks();
            }
            let Some(Pick { mv, quiet_history }) = picker.next(self.history) else { break };
            if Some(mv) == node.excluded || (self.ply == 0 && !self.root.allows(mv)) {
                continue;
            }
            index += 1;
            let attempt = Attempt { mv, index, quiet_history };
            if may_prune && !picker.vouches_for(mv) && rules::loses_too_much(node, attempt) {
                continue;
            }
            let extension = match self.extension(node, mv)? {
                Continue(plies) => plies,
                Break(score) => return Ok(Best { score, mv: None }),
            };

            let nodes_before = self.nodes;
            let score = self.search_move(node, attempt, window, node.depth - 1 + extension)?;
            if self.ply == 0 {
                self.root.charge(mv, self.nodes - nodes_before);
            }
            best.score = best.score.max(score);
            if score > window.alpha {
                window.alpha = score;
                best.mv = Some(mv);
                if node.kind == Kind::Pv {
                    self.extend_line(mv, score);
                }
                if score >= window.beta {
                    self.reward_refutation(node, context, mv, &failed);
                    break;
                }
            }
            failed.try_push(mv).ok();
        }

        if index < 0 {
            best.score = match (node.excluded, node.evaluation) {
                (Some(_), _) => node.window.alpha,
                (None, Some(_)) => Score::DRAW,
                (None, None) => Score::mated_at(self.ply),
            };
        }
        Ok(best)
    }

    /// The root starts with its best move so far, even if the table has lost it.
    fn root_move(&self, node: &Node) -> Option<Move> {
        if self.iteration > 1 {
            Some(Move::pack(self.root.best().first))
        } else {
            node.table_move()
        }
    }

    /// How much deeper to search `mv`, if it is the table's and no other comes close. Breaks
    /// with a score if another move also reaches beta, for then one of the two will hold.
    #[inline(always)]
    fn extension(&mut self, node: &Node, mv: Move) -> Searched<ControlFlow<Score, i32>> {
        let may_extend = (1..2 * self.iteration as usize).contains(&self.ply);
        if !may_extend || Some(mv) != node.table_move() {
            return Ok(Continue(0));
        }
        let Some(threshold) = rules::rival_threshold(node) else {
            return Ok(Continue(0));
        };
        let kind = if node.kind == Kind::Cut { Kind::Cut } else { Kind::All };
        let (window, depth) = (Window::reaching(threshold), (node.depth - 1) / 2);
        let rival =
            self.search_rivals(&Node { window, depth, kind, excluded: Some(mv), ..*node })?;
        Ok(if rival.score < threshold {
            Continue(rules::singular_extension(node, threshold - rival.score))
        } else if threshold >= node.window.beta {
            Break(threshold)
        } else {
            Continue(-i32::from(node.kind == Kind::Cut))
        })
    }

    /// A function of its own, since it is rare.
    #[inline(never)]
    fn search_rivals(&mut self, node: &Node) -> Searched<Best> {
        self.simd.run(
            #[inline(always)]
            || self.search_moves(node),
        )
    }

    /// Searches the first move in full. A later one must first show that it beats alpha, at a
    /// reduced depth and then at the full one.
    #[inline(always)]
    fn search_move(
        &mut self,
        node: &Node,
        attempt: Attempt,
        window: Window,
        depth: i32,
    ) -> Searched {
        self.after_move(
            node.position,
            attempt.mv,
            #[inline(always)]
            |search, child| {
                let mut probe =
                    |window: Window, depth, kind| Ok(-search.search(child, -window, depth, kind)?);
                if attempt.index == 0 {
                    return probe(window, depth, node.kind.of_first_child());
                }
                let scout = Window::reaching(window.alpha + 1);
                let reduction = rules::late_move_reduction(node, attempt, child.is_check());
                let mut score = probe(scout, depth - reduction, Kind::Cut)?;
                if score > window.alpha && reduction > 0 {
                    let kind = if node.kind == Kind::Cut { Kind::All } else { Kind::Cut };
                    let extension = rules::surprise_extension(depth, score - window.alpha);
                    score = probe(scout, depth + extension, kind)?;
                }
                if score > window.alpha && node.kind == Kind::Pv {
                    score = probe(window, depth, Kind::Pv)?;
                }
                Ok(score)
            },
        )
    }

    /// Makes `mv`, followed by the line below it, the best line from here.
    fn extend_line(&mut self, mv: Move, score: Score) {
        let (here, below) = self.frames.split_at_mut(self.ply + 1);
        if self.ply == 0 {
            return self.root.promote(mv, &below[0].line, score);
        }
        let line = &mut here[self.ply].line;
        line.clear();
        line.push(mv);
        line.extend(below[0].line.iter().copied());
    }
}
