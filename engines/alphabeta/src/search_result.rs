//! What a search found.

use std::time::Duration;

use cozy_chess::Move;

use crate::score::Score;

/// The best lines so far, and what they cost.
#[derive(Debug, Clone)]
pub struct SearchResult {
    /// The principal variations, the best first. There is at least one.
    pub(crate) lines: Vec<Line>,
    /// The last iteration that was finished.
    pub depth: u32,
    /// The length in plies of the longest line that was searched.
    pub(crate) selective_depth: u32,
    /// The moves that were tried, by all threads.
    pub nodes: u64,
    /// The positions that tablebases answered.
    pub(crate) tablebase_hits: u64,
    /// How much of the transposition table this search has filled, in thousandths.
    pub(crate) hashfull: u32,
    /// How long it took.
    pub time: Duration,
}

/// A principal variation (PV): a move, and the play that is expected to follow.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The move.
    pub first: Move,
    /// The replies.
    pub rest: Vec<Move>,
    /// The score for the side to move.
    pub score: Score,
}

impl SearchResult {
    /// The move to play.
    pub fn best_move(&self) -> Move {
        self.lines[0].first
    }

    /// Its score, for the side to move.
    pub fn score(&self) -> Score {
        self.lines[0].score
    }

    /// The lines that were asked for, the best first.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }
}
