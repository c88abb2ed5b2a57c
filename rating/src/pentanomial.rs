//! A match as counts of pair results. The two games of a pair share an opening and are not
//! independent, so the pair is the unit of every statistic.

use std::f64::consts::SQRT_2;
use std::fmt;
use std::str::FromStr;

use crate::Estimate;
use crate::elo::{Z_95, elo_of_score};

/// A result that never occurred counts as this many pairs, which keeps every variance positive.
const EMPTY_CELL: f64 = 0.001;

/// The score per game of each kind of pair.
pub(crate) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// What the first player scored in the two games of a pair.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PairScore(u8);

impl PairScore {
    /// A score from 0 (both games lost) to 4 (both won).
    pub fn from_half_points(half_points: u8) -> Option<Self> {
        (half_points <= 4).then_some(Self(half_points))
    }

    /// The score, from 0 to 4.
    pub fn half_points(self) -> u8 {
        self.0
    }
}

/// How many pairs gave the first player 0, ½, 1, 1½ and 2 points.
///
/// ```
/// let result: pawl_rating::Pentanomial = "4,12,15,12,7".parse().unwrap();
/// assert_eq!(result.estimate().elo.round(), 21.0);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u32; 5]);

/// The share of each kind of pair, and how many pairs there were.
pub(crate) struct Distribution {
    pub(crate) shares: [f64; 5],
    pub(crate) pairs: f64,
}

impl Distribution {
    pub(crate) fn of(counts: [f64; 5]) -> Self {
        let pairs = counts.iter().sum();
        Self { shares: counts.map(|count| count / pairs), pairs }
    }

    pub(crate) fn mean(&self) -> f64 {
        self.shares.iter().zip(PAIR_SCORES).map(|(share, score)| share * score).sum()
    }

    /// The variance of one pair's score per game.
    pub(crate) fn variance(&self) -> f64 {
        let mean = self.mean();
        let weighted = self.shares.iter().zip(PAIR_SCORES);
        weighted.map(|(share, score)| share * (score - mean) * (score - mean)).sum()
    }

    fn standard_error(&self) -> f64 {
        (self.variance() / self.pairs).sqrt()
    }
}

impl Pentanomial {
    /// Counts one more pair.
    pub fn add(&mut self, pair: PairScore) {
        self.0[usize::from(pair.half_points())] += 1;
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.iter().copied().map(u64::from).sum()
    }

    /// The first player's points, doubled. An even match has two for each pair.
    pub fn half_points(&self) -> u64 {
        (0..).zip(self.0).map(|(half_points, count)| half_points * u64::from(count)).sum()
    }

    /// The first player's share of the points; a half before any pair is played.
    pub fn score(&self) -> f64 {
        match self.pairs() {
            0 => 0.5,
            pairs => self.half_points() as f64 / (4 * pairs) as f64,
        }
    }

    /// How much stronger the first player is.
    pub fn estimate(&self) -> Estimate {
        let distribution = self.distribution();
        let mean = distribution.mean();
        let reach = Z_95 * distribution.standard_error();
        let margin = (elo_of_score(mean + reach) - elo_of_score(mean - reach)) / 2.0;
        Estimate { elo: elo_of_score(self.score()), margin }
    }

    /// The likelihood of superiority: the probability that the first player is the stronger.
    pub fn los(&self) -> f64 {
        let distribution = self.distribution();
        let z = (distribution.mean() - 0.5) / distribution.standard_error();
        libm::erfc(-z / SQRT_2) / 2.0
    }

    pub(crate) fn distribution(&self) -> Distribution {
        Distribution::of(self.0.map(|count| f64::from(count).max(EMPTY_CELL)))
    }
}

/// The pairs of several matches together.
impl std::iter::Sum for Pentanomial {
    fn sum<I: Iterator<Item = Self>>(results: I) -> Self {
        results.fold(Self::default(), |total, result| {
            Self(std::array::from_fn(|points| total.0[points] + result.0[points]))
        })
    }
}

impl fmt::Display for Pentanomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.map(|count| count.to_string()).join(","))
    }
}

/// Why a text is not a [`Pentanomial`].
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum PentanomialError {
    #[error("{0:?} is not a count of pairs from 0 to {max}", max = u32::MAX)]
    Count(String),
    #[error("expected 5 counts, for pairs that scored 0, ½, 1, 1½ and 2 points, but found {0}")]
    Length(usize),
}

impl FromStr for Pentanomial {
    type Err = PentanomialError;

    /// Reads five counts, separated by commas or spaces, with or without brackets.
    fn from_str(text: &str) -> Result<Self, PentanomialError> {
        let counts = text
            .split(|c: char| c.is_whitespace() || ",;[]()".contains(c))
            .filter(|field| !field.is_empty())
            .map(|field| field.parse().map_err(|_| PentanomialError::Count(field.to_owned())))
            .collect::<Result<Vec<u32>, _>>()?;
        let found = counts.len();
        counts.try_into().map(Self).map_err(|_| PentanomialError::Length(found))
    }
}
