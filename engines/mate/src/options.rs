//! How to solve.

use std::str::FromStr;
use std::time::Duration;

/// The limits and the effort of one search.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The most that the table takes, in MiB.
    pub hash_mb: usize,
    /// The threads that share it.
    pub threads: usize,
    /// How many first moves to give a verdict on. The others wait until the best is done.
    pub multi_pv: usize,
    /// It stops after about this many nodes.
    pub nodes: Option<u64>,
    /// It stops after this long.
    pub time: Option<Duration>,
    /// Longer mates do not count.
    pub plies: Option<u16>,
    /// What is done once there is a mate.
    pub post_search: PostSearch,
    /// Whether futile interposed drops are left out of the mating line and its length.
    pub skip_futile_drops: bool,
    /// Whether the attacker's other moves are solved too, at each turn of the mating line.
    pub other_solutions: bool,
    /// The time between reports of progress. With none there are no reports.
    pub interval: Option<Duration>,
}

impl Options {
    /// The largest `hash_mb`.
    pub const MAX_HASH_MB: usize = 1 << 20;
    /// The most `threads`.
    pub const MAX_THREADS: usize = 512;
    /// No position has more moves.
    pub const MAX_MULTI_PV: usize = 600;
}

impl Default for Options {
    fn default() -> Self {
        Self {
            hash_mb: 1024,
            threads: 1,
            multi_pv: 1,
            nodes: None,
            time: None,
            plies: None,
            post_search: PostSearch::MinLength,
            skip_futile_drops: false,
            other_solutions: false,
            interval: Some(Duration::from_secs(1)),
        }
    }
}

/// What is done once there is a mate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PostSearch {
    /// The first mate is given, with a line that may fall short of the proven bound.
    None,
    /// The line is made as long as the proven bound.
    UpperBound,
    /// The mate is shortened until it is proven shortest.
    MinLength,
}

/// The score that stands for the two proof numbers while there is no verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScoreCalculation {
    /// Always 0.
    None,
    /// The disproof number.
    Dn,
    /// Minus the proof number.
    MinusPn,
    /// The odds of mate, dn to pn, as centipawns: 600 times their logarithm.
    Ponanza,
}

impl ScoreCalculation {
    /// The score from the attacker's perspective.
    pub fn score(self, proof: u32, disproof: u32) -> i64 {
        match self {
            Self::None => 0,
            Self::Dn => disproof.into(),
            Self::MinusPn => -i64::from(proof),
            Self::Ponanza => {
                (600.0 * (f64::from(disproof.max(1)) / f64::from(proof.max(1))).ln()) as i64
            }
        }
    }
}

/// The choice whose name is `text`, in any case and with or without hyphens.
fn choose<T: Copy + std::fmt::Debug>(choices: &[T], text: &str) -> Result<T, String> {
    let is_meant = |choice: &&T| format!("{choice:?}").eq_ignore_ascii_case(&text.replace('-', ""));
    choices.iter().find(is_meant).copied().ok_or_else(|| format!("it must be one of {choices:?}"))
}

impl FromStr for PostSearch {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        choose(&[Self::None, Self::UpperBound, Self::MinLength], text)
    }
}

impl FromStr for ScoreCalculation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        choose(&[Self::None, Self::Dn, Self::MinusPn, Self::Ponanza], text)
    }
}
