//! What the search knows about the position that it is at.

use super::tt::TtEntry;
use super::window::Window;
use crate::position::{Move, Position};
use crate::score::Score;

/// What is expected of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeType {
    /// It is on the principal variation, and needs an exact score.
    Pv,
    /// Some move will reach beta.
    Cut,
    /// No move will beat alpha.
    All,
}

impl NodeType {
    /// What is expected of the first child.
    pub(super) fn of_first_child(self) -> Self {
        match self {
            Self::Pv => Self::Pv,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }

    /// What is expected of a later child, once a reduced search of it has beaten alpha.
    pub(super) fn of_later_child(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'p> {
    pub(super) position: &'p Position,
    pub(super) window: Window,
    pub(super) depth: i32,
    pub(super) node_type: NodeType,
    /// What an earlier search of this position found.
    pub(super) entry: Option<TtEntry>,
    /// Whether the position is on the PV, or was in an earlier search.
    pub(super) tt_pv: bool,
    /// The static evaluation, unless in check.
    pub(super) static_eval: Option<Score>,
    /// The part of it that comes from the correction history.
    pub(super) correction: i32,
    /// Whether the evaluation is higher than it was two plies earlier.
    pub(super) improving: bool,
    /// The move that a singular search leaves out, to learn whether any other is as good.
    pub(super) excluded: Option<Move>,
}

impl Node<'_> {
    pub(super) fn tt_move(&self) -> Option<Move> {
        self.entry.and_then(|entry| entry.best_move)
    }

    #[inline(always)]
    pub(super) fn has_noisy_tt_move(&self) -> bool {
        self.tt_move().is_some_and(|mv| self.position.is_noisy(mv))
    }

    /// The best guess at the score without searching.
    pub(super) fn estimate(&self) -> Option<Score> {
        let static_eval = self.static_eval?;
        Some(self.entry.map_or(static_eval, |entry| entry.refine(static_eval)))
    }
}

/// The best that a node's moves have given.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub(super) score: Score,
    /// The move that gave it, if it beat alpha.
    pub(super) mv: Option<Move>,
}
