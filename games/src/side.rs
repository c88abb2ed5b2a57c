//! The two sides of a game.

use std::ops::Not;

/// A player, by who moves first from the usual start: `First` is White in chess.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// White in chess, and Cho in Janggi.
    First,
    /// Black in chess, and Han in Janggi.
    Second,
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}
