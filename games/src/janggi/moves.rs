//! A move of Janggi.

use std::fmt;

use super::Square;

/// A move. A pass goes from the square of the passing side's king to the same square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Move {
    pub from: Square,
    pub to: Square,
}

impl Move {
    /// Whether nothing moves.
    pub fn is_pass(self) -> bool {
        self.from == self.to
    }
}

/// As Fairy-Stockfish writes it, such as `b10c8`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.from, self.to)
    }
}
