//! Released items that have successors.

use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pawl_games::chess::Chess;
use pawl_games::{Adjudication, Book, Game, Record, Rng};
use pawl_rating::{Estimate, Pentanomial, Rule, Sprt};

use crate::clock::TimeControl;
use crate::cores::{Cores, Permit};
use crate::gauntlet::results::{Opponent, Results, forfeits};
pub use crate::levels::LevelsError as LadderError;
use crate::levels::{Levels, UCI_ELO};
use crate::outside::{EngineError, OutsideEngine};
use crate::pairs::{Pairs, Seats};
use crate::players::Player;
use crate::referee::Referee;

/// A local match between players that the caller has built.
#[derive(Debug, Clone)]
pub struct Duel {
    /// The most pairs to play.
    pub pairs: u32,
    /// A test that ends the match as soon as it has a verdict.
    pub sprt: Option<Sprt>,
    /// Fixes the openings.
    pub seed: u64,
    /// The lines of its share for rating come first, in order. It is empty for random openings.
    pub book: Book,
    /// The rules of each game.
    pub referee: Referee,
}

impl Duel {
    /// Plays the match, with a thread for each of `boards`. `watch` sees the games of each pair as
    /// it ends, and the result so far; an error from it ends the match. So does `interrupted`, at
    /// the next move.
    pub fn play<'p, G: Game + 'p, E>(
        &self,
        boards: impl IntoIterator<Item = Seats<'p, G>>,
        interrupted: &AtomicBool,
        watch: impl FnMut(&[Record; 2], &Pentanomial) -> Result<(), E>,
    ) -> Result<Pentanomial, E> {
        let Self { pairs, sprt, seed, ref book, referee } = *self;
        let rule = Rule::up_to(pairs, sprt);
        Pairs { rule, book, seed, rules: &referee.into() }.play(boards, interrupted, watch)
    }
}

/// A gauntlet against an engine's `UCI_Elo` levels, between players that the caller has built.
#[derive(Debug, Clone)]
pub struct Ladder {
    levels: Levels,
    results: Results,
}

impl Ladder {
    /// A gauntlet against the levels of `engine`, or against only `fixed_level`.
    pub fn new(engine: &OutsideEngine, fixed_level: Option<i64>) -> Result<Self, LadderError> {
        let levels = Levels::of(engine.identity(), fixed_level)?;
        Ok(Self { levels, results: Results::default() })
    }

    /// Plays until there are `pairs` or it is `interrupted`, with a thread for each of `boards`.
    /// `watch` sees the gauntlet after each pair, and that pair's level and games.
    pub fn climb<E: From<EngineError>>(
        &mut self,
        boards: &mut [(Box<dyn Player<Chess>>, OutsideEngine)],
        (pairs, time_control, seed): (u32, TimeControl, u64),
        interrupted: &AtomicBool,
        mut watch: impl FnMut(&Self, i64, &[Record; 2]) -> Result<(), E>,
    ) -> Result<(), E> {
        while self.pairs() < pairs && !interrupted.load(Relaxed) {
            let level = self.levels.next(self.rating());
            boards
                .iter_mut()
                .try_for_each(|(_, engine)| engine.set(UCI_ELO, &level.to_string()))?;
            let duel = Duel {
                pairs: self.levels.next_pairs(self.pairs(), pairs, boards.len()),
                sprt: None,
                seed: Rng::mix([seed, self.pairs().into()]),
                book: Book::default(),
                referee: Referee { cutoffs: Adjudication::NONE, time_control: Some(time_control) },
            };
            let before = self.results.clone();
            let mut forfeited = 0;
            let seats = boards.iter_mut().map(|(a, b)| -> Seats<Chess> { [&mut **a, b] });
            duel.play(seats, interrupted, |games, &result| {
                let opponent = Opponent { engine: String::new(), rating: level as f64, result };
                forfeited += forfeits(games);
                self.results = before.with(opponent, forfeited);
                watch(self, level, games)
            })?;
        }
        Ok(())
    }

    /// The engine's name and version.
    pub fn engine(&self) -> &str {
        &self.levels.engine
    }

    /// The levels that the engine has.
    pub fn levels(&self) -> RangeInclusive<i64> {
        self.levels.range.clone()
    }

    /// The result against each level that has been played, from the lowest.
    pub fn results(&self) -> impl Iterator<Item = (i64, Pentanomial)> {
        let results = self.results.opponents.iter().map(|each| (each.rating as i64, each.result));
        results.collect::<std::collections::BTreeMap<_, _>>().into_iter()
    }

    /// How many pairs count.
    pub fn pairs(&self) -> u32 {
        self.results.pairs()
    }

    /// The performance rating. There is none before the first pair.
    pub fn rating(&self) -> Option<Estimate> {
        self.results.rating()
    }

    /// The level at which an even score is expected, or the nearest that the engine has.
    pub fn even_level(&self) -> i64 {
        self.levels.even(self.rating())
    }

    /// Why the rating means less than it seems to, if it does.
    pub fn caveat(&self) -> Option<String> {
        self.results.caveat(self.rating()?.elo, Some(&self.levels))
    }
}

// These were released as unwind safe. The locks of parking_lot only lack the marker.
impl UnwindSafe for Cores {}
impl RefUnwindSafe for Cores {}
impl UnwindSafe for Permit {}
impl RefUnwindSafe for Permit {}
impl UnwindSafe for OutsideEngine {}
impl RefUnwindSafe for OutsideEngine {}
