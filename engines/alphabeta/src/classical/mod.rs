//! The classical evaluation: a weighted sum of features, blended between a middlegame and an
//! endgame weight by the material on the board.

mod features;
mod handwritten;
mod terms;
mod toml_file;

use cozy_chess::Board;
use pawl_nnue::{NetError, quantise};

pub use features::MAX_PHASE;
use features::{for_each_feature, phase};
pub(crate) use handwritten::handwritten;
pub use terms::{FEATURES, Term};

use crate::position::Position;

/// Calls `found` with each feature's number and how often it occurs: positive for the side to move,
/// negative for its opponent. A feature may be reported several times, and the counts add up.
/// Gives the phase, which falls from [`MAX_PHASE`] to 0 with only kings and pawns.
pub fn features(board: &Board, found: impl FnMut(usize, i32)) -> i32 {
    let position = Position::from(board);
    for_each_feature(&position, found);
    phase(&position)
}

/// A middlegame and an endgame weight for each feature, in centipawns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Weights([[i16; 2]; FEATURES]);

impl Weights {
    pub(crate) fn zero() -> Self {
        Self([[0; 2]; FEATURES])
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.values().iter().all(|&weight| weight == 0)
    }

    /// Rounds trained weights, which are laid out as [`Weights::values`].
    pub fn quantise(centipawns: &[f32]) -> Result<Self, NetError> {
        if centipawns.len() != 2 * FEATURES {
            return Err(NetError::Length { found: 2 * centipawns.len(), expected: 4 * FEATURES });
        }
        let values = centipawns.iter().map(|&weight| quantise(weight, "weights"));
        Ok(Self::from_values(&values.collect::<Result<Vec<_>, _>>()?))
    }

    pub(crate) fn from_values(values: &[i16]) -> Self {
        Self(std::array::from_fn(|feature| [values[2 * feature], values[2 * feature + 1]]))
    }

    /// The middlegame and then the endgame weight of each feature in turn.
    pub fn values(&self) -> &[i16] {
        self.0.as_flattened()
    }

    /// Centipawns for the side to move.
    #[inline(always)]
    pub(crate) fn evaluate(&self, position: &Position) -> i32 {
        let mut middlegame = 0;
        let mut endgame = 0;
        for_each_feature(
            position,
            #[inline(always)]
            |feature, count| {
                middlegame += i32::from(self.0[feature][0]) * count;
                endgame += i32::from(self.0[feature][1]) * count;
            },
        );
        let phase = phase(position);
        (middlegame * phase + endgame * (MAX_PHASE - phase)) / MAX_PHASE
    }
}
