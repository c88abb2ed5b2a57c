//! A position that comes without its game.

use cozy_chess::{Board, Color, Piece};

use crate::record::HOLDOUT_ONE_IN;
use crate::{Outcome, Ply, Rng};

/// A position, and whatever labels its file gives it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LonePosition {
    /// The position.
    pub board: Board,
    /// The score in centipawns, for the side to move.
    pub mover_score: Option<i16>,
    /// The outcome of the game that it is from.
    pub outcome: Outcome,
}

impl LonePosition {
    /// Whether it has a label, and is quiet as far as can be told without a search.
    pub(crate) fn is_trainable(&self) -> bool {
        self.board.checkers().is_empty()
            && self
                .mover_score
                .map_or(self.outcome != Outcome::Unknown, |score| !Ply::is_mate(score))
    }

    pub(crate) fn is_holdout(&self) -> bool {
        let pieces = Piece::ALL.map(|piece| self.board.pieces(piece).0);
        Rng::mix(pieces.into_iter().chain([self.board.colors(Color::White).0]))
            .is_multiple_of(HOLDOUT_ONE_IN)
    }
}

/// Turns the score of `side` into White's, and White's into that of `side`.
pub fn for_white(score: i16, side: Color) -> i16 {
    if side == Color::White { score } else { score.saturating_neg() }
}
