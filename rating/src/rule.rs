//! The rule that ends a test. Gates, rating matches and local matches all go by one of these.

use crate::pentanomial::Pentanomial;
use crate::sprt::{Hypothesis, Sprt};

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
        /// There is no verdict before this many pairs.
        min_pairs: u32,
        /// It is inconclusive at this many.
        max_pairs: u32,
    },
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
            Some(sprt) => Self::Sprt { sprt, min_pairs: 0, max_pairs: pairs },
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

    /// The decision on `result`, unless the test must go on.
    pub fn decide(&self, result: &Pentanomial) -> Option<Decision> {
        let max_pairs = u64::from(self.max_pairs());
        let early = match self {
            Self::FixedPairs(_) => None,
            Self::Majority(_) => majority(result, max_pairs),
            Self::Sprt { min_pairs, .. } if result.pairs() < u64::from(*min_pairs) => None,
            Self::Sprt { sprt, .. } => sprt.conclusion(result).map(|accepted| match accepted {
                Hypothesis::Alternative => Decision::Passed,
                Hypothesis::Null => Decision::Failed,
            }),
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
    fn an_sprt_keeps_to_its_least_and_most_pairs() {
        let sprt = Sprt { elo0: 0.0, elo1: 20.0, alpha: 0.05, beta: 0.05 };
        let decide = |min_pairs, max_pairs, counts| {
            Rule::Sprt { sprt, min_pairs, max_pairs }.decide(&Pentanomial(counts))
        };
        assert_eq!(decide(200, 1000, [5, 15, 40, 80, 60]), Some(Decision::Passed));
        assert_eq!(decide(201, 1000, [5, 15, 40, 80, 60]), None);
        assert_eq!(decide(0, 200, [60, 80, 40, 15, 5]), Some(Decision::Failed));
        assert_eq!(decide(0, 10, [1, 2, 4, 2, 1]), Some(Decision::Inconclusive));
    }
}
