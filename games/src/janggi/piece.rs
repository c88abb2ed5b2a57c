//! The seven kinds of piece.

use crate::Side;

/// What a piece is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Role {
    Chariot,
    Cannon,
    Horse,
    Elephant,
    Soldier,
    Guard,
    King,
}

/// A piece. Cho is the first side, and Han the second.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) side: Side,
    pub(crate) role: Role,
}

impl Role {
    pub(crate) const ALL: [Self; 7] = [
        Self::Chariot,
        Self::Cannon,
        Self::Horse,
        Self::Elephant,
        Self::Soldier,
        Self::Guard,
        Self::King,
    ];

    /// What it is worth when material is counted.
    pub(super) fn points(self) -> i32 {
        [13, 7, 5, 3, 2, 3, 0][self as usize]
    }

    /// How many of it a side starts with.
    pub(super) fn most(self) -> usize {
        [2, 2, 2, 2, 5, 2, 1][self as usize]
    }

    /// The letter of Han's piece in Fairy-Stockfish's FEN.
    pub(super) fn fen_letter(self) -> char {
        ['r', 'c', 'n', 'b', 'p', 'a', 'k'][self as usize]
    }

    /// Its letter in the moves that people read.
    pub(super) fn initial(self) -> char {
        ['R', 'C', 'H', 'E', 'P', 'A', 'K'][self as usize]
    }
}
