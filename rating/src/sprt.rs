//! The sequential probability ratio test, generalised as Michel Van den Bergh describes it: each
//! hypothesis stands for the pair distribution that fits the results best among those with its Elo.

use crate::Pentanomial;
use crate::elo::{ELO_PER_LOGIT, expected_score};
use crate::pentanomial::{Distribution, PAIR_SCORES};

const BISECTIONS: usize = 60;
const NORMALIZED_ITERATIONS: usize = 20;

/// A test of "the first player is `elo0` stronger" against "it is `elo1` stronger".
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sprt {
    /// The Elo difference of the null hypothesis.
    pub elo0: f64,
    /// The Elo difference of the alternative.
    pub elo1: f64,
    /// How often the test may accept `elo1` when `elo0` is true.
    pub alpha: f64,
    /// How often the test may accept `elo0` when `elo1` is true.
    pub beta: f64,
}

/// What an [`Sprt`] concluded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hypothesis {
    /// The difference is `elo0`: the test failed.
    Null,
    /// The difference is `elo1`: the test passed.
    Alternative,
}

impl Sprt {
    /// The log-likelihood ratios at which the test fails and passes.
    pub fn bounds(&self) -> (f64, f64) {
        (libm::log(self.beta / (1.0 - self.alpha)), libm::log((1.0 - self.beta) / self.alpha))
    }

    /// The hypothesis that `result` proves, if it is enough.
    pub fn conclusion(&self, result: &Pentanomial) -> Option<Hypothesis> {
        self.accepts(self.llr(result))
    }

    pub(crate) fn accepts(&self, llr: f64) -> Option<Hypothesis> {
        let (lower, upper) = self.bounds();
        match llr {
            llr if llr >= upper => Some(Hypothesis::Alternative),
            llr if llr <= lower => Some(Hypothesis::Null),
            _ => None,
        }
    }

    /// The log-likelihood ratio, with the hypotheses in logistic Elo.
    pub fn llr(&self, result: &Pentanomial) -> f64 {
        self.ratio(result, |observed, elo| {
            let score = expected_score(elo);
            best_fit(observed, PAIR_SCORES.map(|pair| pair - score))
        })
    }

    /// The log-likelihood ratio, with the hypotheses in normalised Elo, which measures the lead in
    /// standard deviations and so does not depend on the draw rate.
    pub fn llr_normalized(&self, result: &Pentanomial) -> f64 {
        self.ratio(result, |observed, elo| {
            // A pair is two games, so its t-value is √2 times a game's.
            best_fit_with_t_value(observed, elo / (2.0 * ELO_PER_LOGIT) * std::f64::consts::SQRT_2)
        })
    }

    fn ratio(&self, result: &Pentanomial, fit: impl Fn(&Distribution, f64) -> [f64; 5]) -> f64 {
        let observed = result.distribution();
        let null = fit(&observed, self.elo0);
        let alternative = fit(&observed, self.elo1);
        let per_pair = (0..5).map(|i| observed.shares[i] * libm::log(alternative[i] / null[i]));
        observed.pairs * per_pair.sum::<f64>()
    }
}

/// The likeliest distribution under which `offsets` have mean zero.
///
/// It has the form `share / (1 + λ·offset)`. The constraint falls monotonically in λ between the
/// two poles, so bisection finds λ.
fn best_fit(observed: &Distribution, offsets: [f64; 5]) -> [f64; 5] {
    let tilted = |lambda: f64| -> [f64; 5] {
        std::array::from_fn(|i| observed.shares[i] / (1.0 + lambda * offsets[i]).max(f64::EPSILON))
    };
    let mut low = -1.0 / offsets.into_iter().fold(f64::EPSILON, f64::max);
    let mut high = -1.0 / offsets.into_iter().fold(-f64::EPSILON, f64::min);
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2.0;
        let mean: f64 = tilted(middle).iter().zip(offsets).map(|(share, x)| share * x).sum();
        if mean > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    tilted((low + high) / 2.0)
}

/// The likeliest distribution whose mean is `t` standard deviations above a half, by linearising
/// that constraint around the previous answer.
fn best_fit_with_t_value(observed: &Distribution, t: f64) -> [f64; 5] {
    let mut shares = [0.2; 5];
    for _ in 0..NORMALIZED_ITERATIONS {
        let guess = Distribution::of(shares);
        let mean = guess.mean();
        let deviation = guess.variance().sqrt();
        let offsets = PAIR_SCORES.map(|score| {
            let z = (score - mean) / deviation;
            score - 0.5 - t * deviation * (1.0 + z * z) / 2.0
        });
        shares = best_fit(observed, offsets);
    }
    shares
}
