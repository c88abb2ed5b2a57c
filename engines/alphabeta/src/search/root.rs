//! Iterative deepening.

use cozy_chess::Board;
use pawl_games::Game;
use pawl_games::chess::Chess;

use super::node::{Kind, Window};
use super::{Search, Searched, rules};
use crate::score::MAX_PLY;
use crate::{Finding, Score};

impl Search<'_> {
    /// Searches ever deeper until a limit is met.
    pub(crate) fn run(mut self, game: &Chess) -> Option<Finding> {
        let board = game.board();
        let any_move = *game.legal_moves().first()?;
        self.keys.extend(game.earlier_keys());
        self.keys.push(game.key());
        self.evaluator.reset(board);
        // What stands if the search is stopped before it has finished a single move.
        self.frames[0].line.push(any_move);
        self.root_score = self.evaluator.evaluate(board);

        let last = self.limits.depth.unwrap_or(u32::MAX).clamp(1, MAX_PLY as u32 - 1);
        let mut depth = 0;
        while depth < last && self.iterate(board, depth as i32 + 1).is_ok() {
            depth += 1;
            if self.limits.soft_nodes.is_some_and(|limit| self.nodes >= limit) {
                break;
            }
        }
        let line = self.frames[0].line.to_vec();
        Some(Finding { score: self.root_score, depth, nodes: self.nodes, line })
    }

    /// Searches to `depth` in a window around the last score, widening it until the score is inside.
    fn iterate(&mut self, board: &Board, depth: i32) -> Searched<()> {
        self.iteration = depth;
        let full = Window::full();
        let (mut window, mut margin) = match rules::aspiration_margin(depth) {
            Some(margin) if !self.root_score.is_decisive() => {
                (Window { alpha: self.root_score - margin, beta: self.root_score + margin }, margin)
            }
            _ => (full, 1),
        };
        loop {
            let score = self.search(board, window, depth, Kind::Pv)?;
            margin *= 2;
            if score <= window.alpha {
                window.beta = Score::midpoint(window.alpha, window.beta);
                window.alpha = (score - margin).max(full.alpha);
            } else if score >= window.beta {
                window.beta = (score + margin).min(full.beta);
            } else {
                return Ok(());
            }
        }
    }
}
