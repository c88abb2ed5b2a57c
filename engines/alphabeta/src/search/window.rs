//! The alpha-beta window, and the bounds that a search within one proves.

use std::ops::Neg;

use crate::score::Score;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

/// The scores that matter: at `alpha` or below the side to move has better elsewhere, and at `beta`
/// or above the opponent has.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
}

impl Window {
    pub(super) fn full() -> Self {
        Self { alpha: -Score::INFINITE, beta: Score::INFINITE }
    }

    /// The null window that only asks whether a score reaches `threshold`.
    pub(super) fn null_at(threshold: Score) -> Self {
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
