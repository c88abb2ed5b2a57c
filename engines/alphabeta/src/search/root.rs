//! Iterative deepening.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::node::NodeType;
use super::params::weigh;
use super::time::Stability;
use super::window::Window;
use super::{Search, Searched, params, rules};
use crate::score::{MAX_PLY, Score};
use crate::search_result::{Line, SearchResult};

const MAX_DEPTH: u32 = MAX_PLY as u32 - 1;

impl Search<'_> {
    /// Searches ever deeper until a limit is met, and then stops the helper threads.
    pub(crate) fn run_main(
        mut self,
        mut report: Option<&mut dyn FnMut(&SearchResult)>,
    ) -> SearchResult {
        let last = self.shared.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        let mut depth = 0;
        let mut stability = Stability::default();
        while self.iterate(depth + 1).is_ok() {
            depth += 1;
            stability.follow(&self.root.lines[0].0);
            if depth == last || self.should_stop_iterating(&stability) {
                break;
            }
            if let Some(report) = &mut report {
                report(&self.reported_result(depth));
            }
        }
        self.shared.finish();
        if report.is_some() { self.reported_result(depth) } else { self.result(depth) }
    }

    /// Searches the same position as the main thread, only to fill the TT for it.
    pub(crate) fn run_helper(mut self) {
        (1..=MAX_DEPTH).try_for_each(|depth| self.iterate(depth)).ok();
    }

    fn wanted_lines(&self) -> usize {
        self.shared.limits.lines.clamp(1, self.root.lines.len())
    }

    fn iterate(&mut self, depth: u32) -> Searched<()> {
        self.iteration = depth as i32;
        for pv_index in 0..self.wanted_lines() {
            self.root.pv_index = pv_index;
            self.aspiration_search()?;
            self.root.lines[..=pv_index].sort_by_key(|(line, _)| Reverse(line.score));
        }
        Ok(())
    }

    /// Searches in an aspiration window around the last score, widening it after each failure.
    fn aspiration_search(&mut self) -> Searched<()> {
        let full = Window::full();
        let last = self.root.best().score;
        let (mut window, mut margin) = match rules::aspiration_margin(self.iteration) {
            Some(margin) if !last.is_decisive() => {
                (Window { alpha: last - margin, beta: last + margin }, margin)
            }
            _ => (full, 1),
        };
        let mut fail_highs = 0;
        loop {
            let depth = (self.iteration - rules::aspiration_reduction(fail_highs)).max(1);
            let score = self.search(&self.shared.position, window, depth, NodeType::Pv)?;
            margin += weigh(margin, params::aspiration_growth()).max(1);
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

    fn should_stop_iterating(&mut self, stability: &Stability) -> bool {
        let limits = self.shared.limits;
        let nodes = self.count_nodes();
        let (best, best_nodes) = &self.root.lines[0];
        let mate = best.score.moves_to_mate().zip(limits.mate);
        limits.soft_nodes.is_some_and(|limit| nodes >= limit)
            || mate.is_some_and(|(found, wanted)| found.unsigned_abs() <= wanted)
            || self
                .shared
                .is_past_soft_limit(*best_nodes as f64 / self.nodes.max(1) as f64, stability)
    }

    /// Sampling the TT takes as long as several nodes, so it is done only for someone who watches.
    fn reported_result(&mut self, depth: u32) -> SearchResult {
        SearchResult { hashfull: self.tt.hashfull(), ..self.result(depth) }
    }

    fn result(&mut self, depth: u32) -> SearchResult {
        let line = |(line, _): &(Line, u64)| {
            let known = self.shared.known_score.filter(|_| line.score.moves_to_mate().is_none());
            Line { score: known.unwrap_or(self.scale.to_net(line.score)), ..line.clone() }
        };
        SearchResult {
            lines: self.root.lines[..self.wanted_lines()].iter().map(line).collect(),
            depth,
            selective_depth: self.selective_depth as u32,
            nodes: self.count_nodes(),
            tablebase_hits: self.shared.tablebase_hits.load(Relaxed),
            hashfull: 0,
            time: self.shared.elapsed(),
        }
    }
}
