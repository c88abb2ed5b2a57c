//! The logistic Elo scale.

use std::f64::consts::LN_10;

/// The two-sided 95% quantile of the normal distribution.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// Elo for one unit of log-odds.
pub(crate) const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// A perfect score is infinite Elo, so scores are kept this far from 0 and 1.
const SCORE_CLAMP: f64 = 0.001;

/// An Elo difference with the half-width of its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The most likely difference.
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
}

pub(crate) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo / ELO_PER_LOGIT))
}

pub(crate) fn elo_of_score(score: f64) -> f64 {
    let score = score.clamp(SCORE_CLAMP, 1.0 - SCORE_CLAMP);
    ELO_PER_LOGIT * libm::log(score / (1.0 - score))
}
