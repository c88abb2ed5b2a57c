//! The results of a gauntlet, and the performance rating that they give.

use pawl_games::Record;
use pawl_rating::{Estimate, Pentanomial, performance};

use crate::levels::Levels;

/// A rating this far from every opponent's rests on too few points lost or won.
const TRUSTED_REACH: f64 = 300.0;
/// More forfeits than one in this many games distort a rating.
const GAMES_PER_FORFEIT: u32 = 20;
/// The margin of fewer pairs is itself too unsure.
const LEAST_PAIRS: u32 = 10;

/// An engine of known rating, or one level of an engine, and the result against it.
#[derive(Debug, Clone, PartialEq)]
pub struct Opponent {
    /// What the engine calls itself.
    pub engine: String,
    /// Its rating, or its `UCI_Elo`.
    pub rating: f64,
    /// The result, from the view of the player that is rated.
    pub result: Pentanomial,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Results {
    /// Those against whom a pair has counted, in the order of their first.
    pub(crate) opponents: Vec<Opponent>,
    forfeits: u32,
}

impl Results {
    /// The results after one more pair. `latest` is all of the test that is being played, and
    /// `self` has those before it.
    pub(crate) fn with(&self, latest: Opponent, forfeits: u32) -> Self {
        let mut opponents = self.opponents.clone();
        let is_same =
            |known: &&mut Opponent| known.engine == latest.engine && known.rating == latest.rating;
        match opponents.iter_mut().find(is_same) {
            Some(known) => known.result = [known.result, latest.result].into_iter().sum(),
            None if latest.result.pairs() > 0 => opponents.push(latest),
            None => {}
        }
        Self { opponents, forfeits: self.forfeits + forfeits }
    }

    pub(crate) fn total(&self) -> Pentanomial {
        self.opponents.iter().map(|opponent| opponent.result).sum()
    }

    pub(crate) fn pairs(&self) -> u32 {
        self.total().pairs() as u32
    }

    pub(crate) fn rating(&self) -> Option<Estimate> {
        let results = self.opponents.iter().map(|opponent| (opponent.rating, opponent.result));
        performance(&results.collect::<Vec<_>>())
    }

    /// Why `rating` means less than it seems to, if it does. The opponents are `levels`, if given.
    pub(crate) fn caveat(&self, rating: f64, levels: Option<&Levels>) -> Option<String> {
        let is_far = |opponent: &Opponent| (opponent.rating - rating).abs() > TRUSTED_REACH;
        if self.forfeits * GAMES_PER_FORFEIT > 2 * self.pairs() {
            Some("too many games were forfeited for it to measure play".into())
        } else if let Some(caveat) = levels.and_then(|levels| levels.caveat(rating)) {
            Some(caveat)
        } else if levels.is_none() && self.opponents.iter().all(is_far) {
            Some(format!("it is more than {TRUSTED_REACH} Elo from every opponent"))
        } else if self.pairs() < LEAST_PAIRS {
            Some(format!("it rests on fewer than {LEAST_PAIRS} pairs"))
        } else {
            None
        }
    }
}

pub(crate) fn forfeits(pair: &[Record; 2]) -> u32 {
    pair.iter().filter(|game| game.conclusion.ending.is_forfeit()).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(rating: f64, pairs: u32) -> Opponent {
        Opponent { engine: String::new(), rating, result: Pentanomial([0, 0, pairs, 0, 0]) }
    }

    #[test]
    fn a_rating_is_doubted_after_forfeits_far_from_every_opponent_or_from_few_pairs() {
        let caveat = |rating, pairs, forfeits| {
            let first = Results::default().with(drawn(3000.0, pairs), forfeits);
            first.with(drawn(3400.0, pairs), 0).caveat(rating, None)
        };
        assert_eq!(caveat(3650.0, 10, 2), None);
        assert!(caveat(3650.0, 10, 3).unwrap().contains("forfeited"));
        assert!(caveat(3750.0, 10, 0).unwrap().contains("every opponent"));
        assert!(caveat(3200.0, 4, 0).unwrap().contains("fewer than 10"));
    }

    #[test]
    fn a_level_that_is_played_again_has_one_result() {
        let tests = [drawn(1500.0, 2), drawn(1700.0, 1), drawn(1500.0, 3), drawn(1900.0, 0)];
        let results = tests.into_iter().fold(Results::default(), |all, test| all.with(test, 0));
        assert_eq!(results.opponents, [drawn(1500.0, 5), drawn(1700.0, 1)]);
    }
}
