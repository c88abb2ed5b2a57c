//! A rating on the scale of an outside engine's `UCI_Elo`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pawl_games::chess::Chess;
use pawl_games::{Cutoffs, Record, Rng};
use pawl_rating::{Estimate, Pentanomial, performance};

use crate::{Duel, EngineError, OutsideEngine, Player, Referee, Seats, TimeControl};

const LEVEL: &str = "UCI_Elo";
/// A rating this far beyond the engine's levels rests on too few points lost or won.
const TRUSTED_REACH: f64 = 200.0;
/// More forfeits than one in this many games distort a rating.
const GAMES_PER_FORFEIT: u32 = 20;

/// Why an engine cannot give a rating.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum LadderError {
    #[error("{0} has no option {LEVEL}; `pawl match` can play it at full strength")]
    NoLevels(String),
    #[error("{engine} takes a level from {} to {}, not {level}", levels.start(), levels.end())]
    OutOfRange { engine: String, levels: RangeInclusive<i64>, level: i64 },
}

/// Games against an engine's levels, and their results so far.
#[derive(Debug, Clone)]
pub struct Ladder {
    engine: String,
    levels: RangeInclusive<i64>,
    /// Without one, the level moves toward an even score.
    fixed_level: Option<i64>,
    results: BTreeMap<i64, Pentanomial>,
    forfeits: u32,
}

impl Ladder {
    /// A ladder of the levels of `engine`, or of only `fixed_level`.
    pub fn new(engine: &OutsideEngine, fixed_level: Option<i64>) -> Result<Self, LadderError> {
        let (levels, engine) = (engine.identity().range(LEVEL), engine.identity().name.clone());
        let Some(levels) = levels else { return Err(LadderError::NoLevels(engine)) };
        match fixed_level.filter(|level| !levels.contains(level)) {
            Some(level) => Err(LadderError::OutOfRange { engine, levels, level }),
            None => Ok(Self { engine, levels, fixed_level, results: BTreeMap::new(), forfeits: 0 }),
        }
    }

    /// Plays until there are `pairs` or it is `interrupted`, with a thread for each of `boards`.
    /// `watch` sees the ladder after each pair, and that pair's level and games.
    pub fn climb<E: From<EngineError>>(
        &mut self,
        boards: &mut [(Box<dyn Player<Chess>>, OutsideEngine)],
        (pairs, time_control, seed): (u32, TimeControl, u64),
        interrupted: &AtomicBool,
        mut watch: impl FnMut(&Self, i64, &[Record; 2]) -> Result<(), E>,
    ) -> Result<(), E> {
        while let played = self.pairs()
            && played < pairs
            && !interrupted.load(Relaxed)
        {
            let level = self.fixed_level.unwrap_or_else(|| self.even_level());
            boards.iter_mut().try_for_each(|(_, theirs)| theirs.set(LEVEL, &level.to_string()))?;
            // The level moves often while little is known, and then ever less often.
            let stage = if self.fixed_level.is_some() { pairs } else { (played / 2).max(1) };
            let duel = Duel {
                book: Default::default(),
                pairs: stage.next_multiple_of(boards.len() as u32).min(pairs - played),
                sprt: None,
                seed: Rng::mix([seed, played.into()]),
                referee: Referee { cutoffs: Cutoffs::NONE, time_control: Some(time_control) },
            };
            let before = self.results.get(&level).copied().unwrap_or_default();
            let seats = boards.iter_mut().map(|(a, b)| -> Seats<Chess> { [&mut **a, b] });
            duel.play(seats, interrupted, |games, result| {
                let sum = std::array::from_fn(|points| before.0[points] + result.0[points]);
                self.results.insert(level, Pentanomial(sum));
                self.results.retain(|_, result| result.pairs() > 0);
                let forfeits = games.iter().filter(|game| game.conclusion.ending.is_forfeit());
                self.forfeits += forfeits.count() as u32;
                watch(self, level, games)
            })?;
        }
        Ok(())
    }

    /// The engine's name and version.
    pub fn engine(&self) -> &str {
        &self.engine
    }

    /// The levels that the engine has.
    pub fn levels(&self) -> RangeInclusive<i64> {
        self.levels.clone()
    }

    /// The result against each level that has been played.
    pub fn results(&self) -> impl Iterator<Item = (i64, Pentanomial)> {
        self.results.iter().map(|(&level, &result)| (level, result))
    }

    /// How many pairs count.
    pub fn pairs(&self) -> u32 {
        self.results.values().map(Pentanomial::pairs).sum::<u64>() as u32
    }

    /// There is none before the first pair.
    pub fn rating(&self) -> Option<Estimate> {
        performance(
            &self.results().map(|(level, result)| (level as f64, result)).collect::<Vec<_>>(),
        )
    }

    /// The level at which an even score is expected, or the nearest that the engine has.
    pub fn even_level(&self) -> i64 {
        let (least, most) = self.levels().into_inner();
        let nearest = |rating: Estimate| (rating.elo / 10.0).round() as i64 * 10;
        self.rating().map_or(least.midpoint(most), nearest).clamp(least, most)
    }

    /// Why the rating means less than it seems to, if it does.
    pub fn caveat(&self) -> Option<String> {
        let (least, most) = self.levels().into_inner();
        let trusted = least as f64 - TRUSTED_REACH..=most as f64 + TRUSTED_REACH;
        if self.forfeits * GAMES_PER_FORFEIT > 2 * self.pairs() {
            Some("too many games were forfeited for it to measure play".to_owned())
        } else {
            (!trusted.contains(&self.rating()?.elo))
                .then(|| format!("it is far beyond the levels that {} has", self.engine))
        }
    }
}
