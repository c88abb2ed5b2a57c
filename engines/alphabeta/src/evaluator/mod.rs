//! Either evaluation, following a search down and up its tree.

mod bare_king;
mod scale;

use std::sync::Arc;

use cozy_chess::Board;
use pawl_nnue::{Accumulators, Change};
use pawl_simd::Simd;

pub(crate) use self::bare_king::bare_king_score;
pub(crate) use self::scale::Scale;
use crate::classical::Weights;
use crate::net::Net;
use crate::position::Position;
use crate::score::{MAX_PLY, Score};

/// A flat evaluation draws nine games in ten, which teaches nothing. This much noise, in
/// centipawns, is enough to make most games decisive.
const BLANK_NOISE: i32 = 10;

pub(crate) enum Evaluator {
    Blank,
    Classical(Arc<Weights>, Simd),
    Nnue(Accumulators),
}

impl Evaluator {
    pub(crate) fn new(net: &Net, simd: Simd) -> Self {
        match net {
            Net::Texel(weights) if weights.is_blank() => Self::Blank,
            Net::Texel(weights) => Self::Classical(weights.clone(), simd),
            Net::Nnue(network) => Self::Nnue(Accumulators::new(network.clone(), simd, MAX_PLY)),
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        matches!(self, Self::Blank)
    }

    /// Starts afresh at `root`.
    pub(crate) fn reset(&mut self, root: &Position) {
        if let Self::Nnue(accumulators) = self {
            accumulators.reset(root);
        }
    }

    /// Follows a move.
    #[inline(always)]
    pub(crate) fn push(&mut self, change: Change) {
        if let Self::Nnue(accumulators) = self {
            accumulators.push(change);
        }
    }

    /// Takes back the last `push`.
    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        if let Self::Nnue(accumulators) = self {
            accumulators.pop();
        }
    }

    /// Evaluates `position`, which is the position that the pushes have led to.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, position: &Position) -> Score {
        Score::evaluation(match self {
            Self::Blank => (position.key() % (2 * BLANK_NOISE as u64 + 1)) as i32 - BLANK_NOISE,
            Self::Classical(weights, simd) => simd.run(
                #[inline(always)]
                || weights.evaluate(position),
            ),
            Self::Nnue(accumulators) => accumulators.evaluate(position),
        })
    }
}

impl Net {
    /// A function that gives the static evaluation of any position, for the side to move.
    pub fn evaluation(&self, simd: Simd) -> impl FnMut(&Board) -> Score + use<> {
        let mut evaluator = Evaluator::new(self, simd);
        move |board| {
            let position = Position::from(board);
            evaluator.reset(&position);
            evaluator.evaluate(&position)
        }
    }
}

#[cfg(test)]
mod tests;
