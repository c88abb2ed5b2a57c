//! The rule that ends a test. Gates, rating matches and local matches all go by one of these.

use crate::pentanomial::Pentanomial;
use crate::sprt::{Hypothesis, Sprt};

/// An SPRT's hypotheses are no further from zero than this.
const MAX_ELO: f64 = 1000.0;

/// When a test ends, and with what verdict.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Rule {
    /// All of this many pairs are played.
    FixedPairs(u32),
    /// The first player must score above 50% of this many pairs. The test ends as soon as the
    /// remaining pairs cannot change that.
    Majority(u32),
    /// A sequential probability ratio test.
    Sprt {
        /// Its hypotheses and error rates.
        sprt: Sprt,
        /// The scale of its hypotheses.
        model: EloModel,
        /// There is no verdict before this many pairs.
        min_pairs: u32,
        /// It is inconclusive at this many.
        max_pairs: u32,
    },
}

/// The scale on which an SPRT's hypotheses are given.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum EloModel {
    /// The usual Elo, which follows from the score.
    #[default]
    Logistic,
    /// The lead in standard deviations, with which a test's length does not depend on the draw rate.
    Normalized,
}

/// How a test has ended for its first player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    /// The rule is met.
    Passed,
    /// It can no longer be met.
    Failed,
    /// All the pairs were played without either.
    Inconclusive,
}

impl Rule {
    /// Up to `pairs`, and fewer if there is an `sprt` and it concludes.
    pub fn up_to(pairs: u32, sprt: Option<Sprt>) -> Self {
        match sprt {
            Some(sprt) => {
                Self::Sprt { sprt, model: EloModel::Logistic, min_pairs: 0, max_pairs: pairs }
            }
            None => Self::FixedPairs(pairs),
        }
    }

    /// The most pairs that the test plays.
    pub fn max_pairs(&self) -> u32 {
        let (Self::FixedPairs(pairs) | Self::Majority(pairs) | Self::Sprt { max_pairs: pairs, .. }) =
            *self;
        pairs
    }

    /// Its SPRT, if it is one.
    pub fn sprt(&self) -> Option<Sprt> {
        match *self {
            Self::Sprt { sprt, .. } => Some(sprt),
            _ => None,
        }
    }

    /// The same rule, with the hypotheses of any SPRT on the scale of `scale`.
    pub fn in_model(mut self, scale: EloModel) -> Self {
        if let Self::Sprt { model, .. } = &mut self {
            *model = scale;
        }
        self
    }

    /// Says why its SPRT cannot be run, if it cannot.
    pub fn check(&self) -> Result<(), String> {
        let Some(Sprt { elo0, elo1, alpha, beta }) = self.sprt() else { return Ok(()) };
        if !(-MAX_ELO <= elo0 && elo0 < elo1 && elo1 <= MAX_ELO) {
            return Err(format!("elo0 must be below elo1, and both within ±{MAX_ELO}"));
        }
        if ![alpha, beta].iter().all(|rate| 0.0 < *rate && *rate < 0.5) {
            return Err("alpha and beta must be between 0 and 0.5".into());
        }
        Ok(())
    }

    /// The LLR of `result`, if it is an SPRT.
    pub fn llr(&self, result: &Pentanomial) -> Option<f64> {
        match self {
            Self::Sprt { sprt, model: EloModel::Logistic, .. } => Some(sprt.llr(result)),
            Self::Sprt { sprt, model: EloModel::Normalized, .. } => {
                Some(sprt.llr_normalized(result))
            }
            _ => None,
        }
    }

    /// About how many more pairs it needs. For an SPRT that is how many bring the LLR to a bound, if
    /// it goes on as it has so far.
    pub fn pairs_left(&self, result: &Pentanomial) -> u64 {
        let at_most = u64::from(self.max_pairs()).saturating_sub(result.pairs());
        let Some((sprt, llr)) = self.sprt().zip(self.llr(result)) else { return at_most };
        let (lower, upper) = sprt.bounds();
        let bound = if llr < 0.0 { lower } else { upper };
        // Without any drift the LLR still reaches a bound, as a random walk does.
        let by_drift = result.pairs() as f64 * (bound - llr) / llr;
        let by_chance = (upper - llr) * (llr - lower) / self.llr_variance(result);
        (by_drift.abs().min(by_chance) as u64).min(at_most)
    }

    /// The variance of what one more pair adds to the LLR.
    fn llr_variance(&self, result: &Pentanomial) -> f64 {
        let llr = |result| self.llr(&result).unwrap_or(0.0);
        let now = llr(*result);
        let shares = result.distribution().shares;
        let squared_step = |half_points: usize| {
            let mut next = *result;
            next.0[half_points] += 1;
            shares[half_points] * (llr(next) - now).powi(2)
        };
        (0..shares.len()).map(squared_step).sum()
    }

    /// The decision on `result`, unless the test must go on.
    pub fn decide(&self, result: &Pentanomial) -> Option<Decision> {
        let max_pairs = u64::from(self.max_pairs());
        let early = match self {
            Self::FixedPairs(_) => None,
            Self::Majority(_) => majority(result, max_pairs),
            Self::Sprt { min_pairs, .. } if result.pairs() < u64::from(*min_pairs) => None,
            Self::Sprt { sprt, .. } => {
                sprt.accepts(self.llr(result)?).map(|accepted| match accepted {
                    Hypothesis::Alternative => Decision::Passed,
                    Hypothesis::Null => Decision::Failed,
                })
            }
        };
        early.or((result.pairs() >= max_pairs).then_some(Decision::Inconclusive))
    }
}

fn majority(result: &Pentanomial, pairs: u64) -> Option<Decision> {
    let even = 2 * pairs;
    let within_reach = 4 * pairs.saturating_sub(result.pairs());
    if result.half_points() > even {
        Some(Decision::Passed)
    } else {
        (result.half_points() + within_reach <= even).then_some(Decision::Failed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_majority_is_decided_once_the_remaining_pairs_cannot_change_it() {
        let decide = |counts| Rule::Majority(10).decide(&Pentanomial(counts));
        assert_eq!(decide([0, 0, 0, 0, 5]), None);
        assert_eq!(decide([0, 1, 0, 0, 5]), Some(Decision::Passed));
        assert_eq!(decide([4, 1, 0, 0, 0]), None);
        assert_eq!(decide([5, 0, 0, 0, 0]), Some(Decision::Failed));
        assert_eq!(decide([0, 0, 10, 0, 0]), Some(Decision::Failed));
    }

    #[test]
    fn the_same_bounds_are_wider_in_logistic_elo_when_most_pairs_are_level() {
        let sprt = Sprt { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05 };
        let rule = Rule::up_to(u32::MAX, Some(sprt));
        let level = Pentanomial([0, 300, 3400, 300, 0]);
        assert_eq!(rule.decide(&level), Some(Decision::Failed));
        assert_eq!(rule.in_model(EloModel::Normalized).decide(&level), None);
    }

    #[test]
    fn the_pairs_that_an_sprt_is_expected_to_need_bring_its_verdict() {
        let sprt = Sprt { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05 };
        let rule = Rule::up_to(u32::MAX, Some(sprt));
        let times = |count: u64| Pentanomial([4, 20, 44, 26, 6].map(|n| n * count as u32));
        let hundreds = 5 + rule.pairs_left(&times(5)) / 100;
        assert_eq!(rule.decide(&times(hundreds - 1)), None);
        assert_eq!(rule.decide(&times(hundreds + 2)), Some(Decision::Passed));
        assert_eq!(Rule::FixedPairs(800).pairs_left(&times(5)), 300);
    }

    #[test]
    fn an_sprt_keeps_to_its_least_and_most_pairs() {
        let sprt = Sprt { elo0: 0.0, elo1: 20.0, alpha: 0.05, beta: 0.05 };
        let decide = |min_pairs, max_pairs, counts| {
            let model = EloModel::Logistic;
            Rule::Sprt { sprt, model, min_pairs, max_pairs }.decide(&Pentanomial(counts))
        };
        assert_eq!(decide(200, 1000, [5, 15, 40, 80, 60]), Some(Decision::Passed));
        assert_eq!(decide(201, 1000, [5, 15, 40, 80, 60]), None);
        assert_eq!(decide(0, 200, [60, 80, 40, 15, 5]), Some(Decision::Failed));
        assert_eq!(decide(0, 10, [1, 2, 4, 2, 1]), Some(Decision::Inconclusive));
    }
}
