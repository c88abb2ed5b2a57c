//! A search in progress, as people watch it.

use std::time::Duration;

use cozy_chess::Board;
use pawl_alphabeta::SearchResult;
use pawl_games::Side;
use pawl_games::chess::{numbered, write_move};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::step::Step;

pub(crate) const TABLE_BYTES: usize = 16 << 20;
const MAX_MILLIS: u32 = 60_000;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub(crate) struct Thinking {
    depth: u32,
    nodes: u64,
    nodes_per_second: u64,
    /// The principal variations, best first.
    pub(crate) lines: Vec<Variation>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub(crate) struct Variation {
    /// The score in centipawns for White; ±(32,000 − plies) for a mate.
    pub(crate) score: i16,
    /// Its first move.
    pub(crate) uci: String,
    /// The whole variation, in SAN with move numbers.
    text: String,
    /// Its moves.
    steps: Vec<Step>,
}

impl Thinking {
    /// Shows `lines` of `result`.
    pub(crate) fn of(board: &Board, result: &SearchResult, lines: &[pawl_alphabeta::Line]) -> Self {
        let variation = |line: &pawl_alphabeta::Line| {
            let moves = [line.first].into_iter().chain(line.rest.iter().copied());
            let steps = moves.clone().scan(board.clone(), |board, mv| {
                let step = Step::new(board, mv);
                board.play_unchecked(mv);
                Some(step)
            });
            Variation {
                score: signed_for(board.side_to_move().into(), line.score.to_i16()),
                uci: write_move(board, line.first, false),
                text: numbered(board, moves),
                steps: steps.collect(),
            }
        };
        let seconds = result.time.as_secs_f64().max(1e-6);
        Self {
            depth: result.depth,
            nodes: result.nodes,
            nodes_per_second: (result.nodes as f64 / seconds) as u64,
            lines: lines.iter().map(variation).collect(),
        }
    }
}

/// Turns a score for `side` into one for White, and back.
pub(crate) fn signed_for(side: Side, score: i16) -> i16 {
    if side == Side::First { score } else { score.saturating_neg() }
}

/// The thinking time for one move.
pub(crate) fn move_time(millis: u32) -> Result<Duration> {
    let outside = || Error::Invalid(format!("the time for a move is from 1 to {MAX_MILLIS} ms"));
    let is_within = (1..=MAX_MILLIS).contains(&millis);
    is_within.then(|| Duration::from_millis(millis.into())).ok_or_else(outside)
}
