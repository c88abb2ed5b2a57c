//! An outside engine's `UCI_Elo` levels, as the opponents of a gauntlet.

use std::ops::RangeInclusive;

use pawl_rating::Estimate;

use crate::outside::Identity;

pub(crate) const UCI_ELO: &str = "UCI_Elo";
/// A rating this far beyond the engine's levels rests on too few points lost or won.
const TRUSTED_REACH: f64 = 200.0;

/// Why an engine cannot give a rating.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum LevelsError {
    #[error("{0} has no option {UCI_ELO}; `pawl match` can play it at full strength")]
    NoLevels(String),
    #[error("{engine} takes a level from {} to {}, not {level}", levels.start(), levels.end())]
    OutOfRange { engine: String, levels: RangeInclusive<i64>, level: i64 },
}

/// The levels of one engine.
#[derive(Debug, Clone)]
pub struct Levels {
    /// The engine's name and version.
    pub engine: String,
    /// The levels that it has.
    pub range: RangeInclusive<i64>,
    /// Without one, the level moves toward an even score.
    pub(crate) fixed: Option<i64>,
}

impl Levels {
    /// All the levels that an engine declares, or only the `fixed` one.
    pub fn of(identity: &Identity, fixed: Option<i64>) -> Result<Self, LevelsError> {
        let engine = identity.name.clone();
        let Some(range) = identity.range(UCI_ELO) else {
            return Err(LevelsError::NoLevels(engine));
        };
        match fixed.filter(|level| !range.contains(level)) {
            Some(level) => Err(LevelsError::OutOfRange { engine, levels: range, level }),
            None => Ok(Self { engine, range, fixed }),
        }
    }

    /// The level at which a player of `rating` should score 50%, or the nearest that there is.
    pub(crate) fn even(&self, rating: Option<Estimate>) -> i64 {
        let (least, most) = self.range.clone().into_inner();
        let nearest = |rating: Estimate| (rating.elo / 10.0).round() as i64 * 10;
        rating.map_or(least.midpoint(most), nearest).clamp(least, most)
    }

    /// The level for the next test.
    pub(crate) fn next(&self, rating: Option<Estimate>) -> i64 {
        self.fixed.unwrap_or_else(|| self.even(rating))
    }

    /// The pairs of the next test, when `played` of `total` are done. The level moves often while
    /// little is known, and then ever less often.
    pub(crate) fn next_pairs(&self, played: u32, total: u32, threads: usize) -> u32 {
        let pairs = if self.fixed.is_some() { total } else { (played / 2).max(1) };
        pairs.next_multiple_of(threads as u32).min(total - played)
    }

    /// Says so if `rating` is too far from the levels to be trusted.
    pub(crate) fn caveat(&self, rating: f64) -> Option<String> {
        let (least, most) = self.range.clone().into_inner();
        let trusted = least as f64 - TRUSTED_REACH..=most as f64 + TRUSTED_REACH;
        (!trusted.contains(&rating))
            .then(|| format!("it is far beyond the levels that {} has", self.engine))
    }
}
