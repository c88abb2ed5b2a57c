//! Iterative deepening.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::node::{Kind, Window};
use super::{Search, Searched, rules};
use crate::position::Move;
use crate::score::MAX_PLY;
use crate::{Finding, Line, Score};

const MAX_DEPTH: u32 = MAX_PLY as u32 - 1;

/// The root's moves, with the best so far first.
pub(super) struct Root {
    /// Each with the nodes that it has taken.
    lines: Vec<(Line, u64)>,
    /// The place that is being searched for. The moves before it are taken.
    rank: usize,
}

impl Root {
    /// The `score` stands if the search is stopped before it has finished a single move.
    pub(super) fn new(moves: &[cozy_chess::Move], score: Score) -> Self {
        let line = |&first| (Line { first, rest: Vec::new(), score }, 0);
        Self { lines: moves.iter().map(line).collect(), rank: 0 }
    }

    pub(super) fn best(&self) -> &Line {
        &self.lines[self.rank].0
    }

    /// Whether every move that may be played is searched.
    pub(super) fn is_first_rank(&self) -> bool {
        self.rank == 0
    }

    pub(super) fn allows(&self, mv: Move) -> bool {
        self.lines[self.rank..].iter().any(|(line, _)| line.first == mv.unpack())
    }

    /// Notes what searching `mv` took.
    pub(super) fn charge(&mut self, mv: Move, nodes: u64) {
        let place = self.place(mv);
        self.lines[place].1 += nodes;
    }

    /// Makes `mv`, followed by `rest`, the best line for this rank.
    pub(super) fn promote(&mut self, mv: Move, rest: &[Move], score: Score) {
        let place = self.place(mv);
        self.lines[self.rank..=place].rotate_right(1);
        let line = &mut self.lines[self.rank].0;
        line.score = score;
        line.rest.clear();
        line.rest.extend(rest.iter().map(|mv| mv.unpack()));
    }

    fn place(&self, mv: Move) -> usize {
        self.lines
            .iter()
            .position(|(line, _)| line.first == mv.unpack())
            .expect("it is a root move")
    }
}

impl Search<'_> {
    /// Searches ever deeper until a limit is met, and then calls the helpers off.
    pub(crate) fn lead(mut self, mut report: Option<&mut dyn FnMut(&Finding)>) -> Finding {
        let last = self.shared.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        let mut depth = 0;
        while self.iterate(depth + 1).is_ok() {
            depth += 1;
            if depth == last || self.has_done_enough() {
                break;
            }
            if let Some(report) = &mut report {
                report(&self.finding(depth));
            }
        }
        self.shared.finish();
        self.finding(depth)
    }

    /// Searches the same position as the leader, which finds what this leaves in the table.
    pub(crate) fn help(mut self) {
        (1..=MAX_DEPTH).try_for_each(|depth| self.iterate(depth)).ok();
    }

    fn wanted_lines(&self) -> usize {
        self.shared.limits.lines.clamp(1, self.root.lines.len())
    }

    fn iterate(&mut self, depth: u32) -> Searched<()> {
        self.iteration = depth as i32;
        for rank in 0..self.wanted_lines() {
            self.root.rank = rank;
            self.aspire()?;
            self.root.lines[..=rank].sort_by_key(|(line, _)| Reverse(line.score));
        }
        Ok(())
    }

    /// Searches in a window around the last score, widening it until the score is inside.
    fn aspire(&mut self) -> Searched<()> {
        let (full, last) = (Window::full(), self.root.best().score);
        let (mut window, mut margin) = match rules::aspiration_margin(self.iteration) {
            Some(margin) if !last.is_decisive() => {
                (Window { alpha: last - margin, beta: last + margin }, margin)
            }
            _ => (full, 1),
        };
        let mut fail_highs = 0;
        loop {
            let depth = (self.iteration - rules::aspiration_reduction(fail_highs)).max(1);
            let score = self.search(&self.shared.position, window, depth, Kind::Pv)?;
            margin *= 2;
            if score <= window.alpha {
                fail_highs = 0;
                window.beta = Score::midpoint(window.alpha, window.beta);
                window.alpha = (score - margin).max(full.alpha);
            } else if score >= window.beta {
                fail_highs += 1;
                window.beta = (score + margin).min(full.beta);
            } else {
                return Ok(());
            }
        }
    }

    fn has_done_enough(&mut self) -> bool {
        let (limits, nodes) = (self.shared.limits, self.count_nodes());
        let (best, best_nodes) = &self.root.lines[0];
        let mate = best.score.moves_to_mate().zip(limits.mate);
        limits.soft_nodes.is_some_and(|limit| nodes >= limit)
            || mate.is_some_and(|(found, wanted)| found.unsigned_abs() <= wanted)
            || self.shared.has_thought_enough(*best_nodes as f64 / self.nodes.max(1) as f64)
    }

    fn finding(&mut self, depth: u32) -> Finding {
        let line = |(line, _): &(Line, u64)| {
            let known = self.shared.known_score.filter(|_| line.score.moves_to_mate().is_none());
            Line { score: known.unwrap_or(line.score), ..line.clone() }
        };
        Finding {
            lines: self.root.lines[..self.wanted_lines()].iter().map(line).collect(),
            depth,
            selective_depth: self.deepest_ply as u32,
            nodes: self.count_nodes(),
            tablebase_hits: self.shared.tablebase_hits.load(Relaxed),
            table_permille: self.table.permille_in_use(),
            time: self.shared.elapsed(),
        }
    }
}
