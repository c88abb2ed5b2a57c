//! What the search knows about the position that it is at.

use std::ops::Neg;

use super::table::{Bound, Entry};
use crate::Score;
use crate::position::{Move, Position};

/// The scores that matter: at `alpha` or below the mover has better elsewhere, and at `beta` or
/// above the opponent has.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
}

impl Window {
    pub(super) fn full() -> Self {
        Self { alpha: -Score::INFINITE, beta: Score::INFINITE }
    }

    /// The window that only asks whether a score reaches `threshold`.
    pub(super) fn reaching(threshold: Score) -> Self {
        Self { alpha: threshold - 1, beta: threshold }
    }

    /// What a search with this window proves by returning `score`.
    pub(super) fn bound_of(self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score > self.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }
}

/// The same window from the opponent's side.
impl Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// What is expected of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It is on the principal variation, and needs an exact score.
    Pv,
    /// Some move will reach beta.
    Cut,
    /// No move will beat alpha.
    All,
}

impl Kind {
    /// What is expected of the first child.
    pub(super) fn of_first_child(self) -> Self {
        match self {
            Self::Pv => Self::Pv,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'p> {
    pub(super) position: &'p Position,
    pub(super) window: Window,
    pub(super) depth: i32,
    pub(super) kind: Kind,
    /// What an earlier search of this position found.
    pub(super) entry: Option<Entry>,
    /// The static evaluation, unless in check.
    pub(super) evaluation: Option<Score>,
    /// Whether the evaluation is higher than at the mover's last turn.
    pub(super) improving: bool,
    /// A move to leave out, to learn whether any other is as good.
    pub(super) excluded: Option<Move>,
}

impl Node<'_> {
    pub(super) fn table_move(&self) -> Option<Move> {
        self.entry.and_then(|entry| entry.best_move)
    }

    /// The best guess at the score without searching.
    pub(super) fn estimate(&self) -> Option<Score> {
        let evaluation = self.evaluation?;
        Some(self.entry.map_or(evaluation, |entry| entry.refine(evaluation)))
    }
}

/// The best that a node's moves have given.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub(super) score: Score,
    /// The move that gave it, if it beat alpha.
    pub(super) mv: Option<Move>,
}
