//! A gauntlet rates one player by tests against outside engines whose ratings are known.

pub(crate) mod results;

use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pawl_games::chess::Chess;
use pawl_games::janggi::Janggi;
use pawl_games::{Adjudication, Book, GameKind, Purpose, Record, Rng};
use pawl_rating::{Estimate, Rule};

pub use self::results::Opponent;
use self::results::{Results, forfeits};
use crate::clock::TimeControl;
use crate::levels::{Levels, UCI_ELO};
use crate::live::Board;
use crate::outside::{EngineCommand, OutsideEngine};
use crate::referee::Referee;
use crate::spec::{Limit, PlayerError, PlayerSpec, UciOption};
use crate::test::Test;

const MAX_RATING: f64 = 10_000.0;

/// An engine's name or path, and its rating.
#[derive(Debug, Clone, PartialEq)]
pub struct RatedEngine {
    program: String,
    rating: f64,
}

/// What all the tests of a gauntlet have in common.
pub struct GauntletConfig {
    /// The player that is rated. The gauntlet is of its game.
    pub player: PlayerSpec,
    /// The pairs to play in all.
    pub pairs: u32,
    /// Both players' clock.
    pub time_control: TimeControl,
    /// It is empty for random openings.
    pub book: Book,
    /// Fixes the openings.
    pub seed: u64,
}

impl GauntletConfig {
    /// The game that is played.
    pub fn game(&self) -> GameKind {
        self.player.game().unwrap_or_default()
    }
}

enum Field {
    /// The pairs are shared out evenly among these programs, which have these ratings.
    Rated(Vec<(EngineCommand, f64)>),
    Levels(EngineCommand, Levels),
}

/// A gauntlet, with its results so far.
pub struct Gauntlet {
    config: GauntletConfig,
    name: String,
    field: Field,
    pub(crate) results: Results,
}

impl Gauntlet {
    /// Makes a gauntlet against `engines`. It starts each once, to find one that cannot play.
    pub fn against(config: GauntletConfig, engines: &[RatedEngine]) -> Result<Self, PlayerError> {
        let mut rated = Vec::new();
        for engine in engines {
            let command = PlayerSpec::find_engine(&engine.program)?;
            OutsideEngine::launch(command.clone())?.select_game(config.game())?;
            rated.push((command, engine.rating));
        }
        Self::new(config, Field::Rated(rated))
    }

    /// Makes a gauntlet against one `program` of this `rating`.
    #[doc(hidden)]
    pub fn against_program(
        config: GauntletConfig,
        program: EngineCommand,
        rating: f64,
    ) -> Result<Self, PlayerError> {
        OutsideEngine::launch(program.clone())?.select_game(config.game())?;
        Self::new(config, Field::Rated(vec![(program, rating)]))
    }

    /// Makes a gauntlet against the `levels` of `program`.
    pub fn at_levels(
        config: GauntletConfig,
        program: EngineCommand,
        levels: Levels,
    ) -> Result<Self, PlayerError> {
        Self::new(config, Field::Levels(program, levels))
    }

    fn new(config: GauntletConfig, field: Field) -> Result<Self, PlayerError> {
        let name = match config.game() {
            GameKind::Chess => config.player.build::<Chess>(Limit::Clock)?.name().to_owned(),
            GameKind::Janggi => config.player.build::<Janggi>(Limit::Clock)?.name().to_owned(),
        };
        Ok(Self { config, name, field, results: Results::default() })
    }

    /// Plays all its pairs on `threads`, unless it is `interrupted`. After each pair, `watch` sees
    /// the gauntlet, the test that is being played, and the pair's games.
    pub fn play<E: From<PlayerError>>(
        &mut self,
        threads: usize,
        interrupted: &AtomicBool,
        watch: impl FnMut(&Self, &Opponent, &[Record; 2]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.play_on(&vec![None; threads], interrupted, watch)
    }

    pub(crate) fn play_on<E: From<PlayerError>>(
        &mut self,
        boards: &[Option<Board>],
        interrupted: &AtomicBool,
        mut watch: impl FnMut(&Self, &Opponent, &[Record; 2]) -> Result<(), E>,
    ) -> Result<(), E> {
        for index in (0..).take_while(|_| !interrupted.load(Relaxed)) {
            let Some((test, rating)) = self.test(index, boards.len()) else { break };
            let test = test.start_on(boards)?;
            let engine = test.names()[1].clone();
            let before = self.results.clone();
            let mut forfeited = 0;
            test.play(interrupted, |games, &result| {
                let opponent = Opponent { engine: engine.clone(), rating, result };
                forfeited += forfeits(games);
                self.results = before.with(opponent.clone(), forfeited);
                watch(self, &opponent, games)
            })?;
        }
        Ok(())
    }

    /// The test with this `index` and its opponent's rating, unless the gauntlet is over.
    fn test(&self, index: u32, threads: usize) -> Option<(Test, f64)> {
        let GauntletConfig { ref player, pairs: total, time_control, ref book, seed } = self.config;
        let test = |program: &EngineCommand, options, pairs, salt: u32| {
            let seed = Rng::mix([seed, salt.into()]);
            Test {
                game: self.config.game(),
                players: [
                    player.clone(),
                    PlayerSpec::Outside { command: program.clone(), options },
                ],
                limits: [Limit::Clock; 2],
                rules: Referee { cutoffs: Adjudication::NONE, time_control: Some(time_control) }
                    .into(),
                book: book.clone().all_for(Purpose::Rating, seed),
                seed,
                rule: Rule::FixedPairs(pairs),
            }
        };
        let played = self.pairs();
        match &self.field {
            _ if played >= total => None,
            Field::Rated(engines) => {
                let (program, rating) = engines.get(index as usize)?;
                let pairs = (total - index).div_ceil(engines.len() as u32);
                Some((test(program, Vec::new(), pairs, index), *rating))
            }
            Field::Levels(program, levels) => {
                let level = levels.next(self.rating());
                let option = UciOption { name: UCI_ELO.into(), value: level.to_string() };
                let pairs = levels.next_pairs(played, total, threads);
                Some((test(program, vec![option], pairs, played), level as f64))
            }
        }
    }

    /// What it was asked to play.
    pub fn config(&self) -> &GauntletConfig {
        &self.config
    }

    /// The name of the player that is rated.
    pub fn player(&self) -> &str {
        &self.name
    }

    /// The levels that it plays against, unless its opponents are rated engines.
    pub fn levels(&self) -> Option<&Levels> {
        match &self.field {
            Field::Levels(_, levels) => Some(levels),
            Field::Rated(_) => None,
        }
    }

    /// The opponents against whom a pair has counted.
    pub fn opponents(&self) -> &[Opponent] {
        &self.results.opponents
    }

    /// How many pairs have counted.
    pub fn pairs(&self) -> u32 {
        self.results.pairs()
    }

    /// The performance rating. There is none before the first pair.
    pub fn rating(&self) -> Option<Estimate> {
        self.results.rating()
    }

    /// Why the rating means less than it seems to, if it does.
    pub fn caveat(&self) -> Option<String> {
        self.results.caveat(self.rating()?.elo, self.levels())
    }
}

impl FromStr for RatedEngine {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = text.rsplit_once('=').and_then(|(program, rating)| {
            let rating = rating.trim().parse().ok().filter(|r| (0.0..=MAX_RATING).contains(r))?;
            Some(Self { program: program.trim().to_owned(), rating })
        });
        read.ok_or(format!(
            "expected an engine and its rating from 0 to {MAX_RATING}, such as ./reckless=3386"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rating_comes_after_the_last_equals_sign() {
        let expected = RatedEngine { program: "./a=b/engine".into(), rating: 3386.0 };
        assert_eq!("./a=b/engine = 3386".parse(), Ok(expected));
        for wrong in ["engine", "engine=", "engine=nan", "engine=-5", "engine=strong"] {
            assert!(wrong.parse::<RatedEngine>().is_err(), "{wrong}");
        }
    }
}
