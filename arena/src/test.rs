//! A test on this machine: two players, their limits, a book, and a rule that ends it.

use std::sync::atomic::AtomicBool;

use pawl_games::chess::Chess;
use pawl_games::janggi::Janggi;
use pawl_games::{Book, GameKind, Purpose, Record};
use pawl_rating::{Pentanomial, Rule};

use crate::live::{Board, Entrant};
use crate::pairs::{Pairs, Seats};
use crate::referee::GameRules;
use crate::spec::{Limit, Playable, PlayerError, PlayerSpec, check_openings};

/// A match between two players. Results are from the first one's view.
pub struct Test {
    /// The game that they play.
    pub game: GameKind,
    /// Who plays.
    pub players: [PlayerSpec; 2],
    /// How long each may think.
    pub limits: [Limit; 2],
    /// The clocks and the adjudication.
    pub rules: GameRules,
    /// Its lines for rating come first, in order. It is empty for random openings.
    pub book: Book,
    /// Fixes the openings.
    pub seed: u64,
    /// When the test ends.
    pub rule: Rule,
}

/// A test whose players are built, and whose outside engines are running.
pub struct StartedTest {
    test: Test,
    names: [String; 2],
    entrants: Entrants,
}

/// Two players for each thread.
enum Entrants {
    Chess(Vec<[Entrant<Chess>; 2]>),
    Janggi(Vec<[Entrant<Janggi>; 2]>),
}

impl Test {
    /// Builds the players for up to `threads` games at once.
    pub fn start(self, threads: usize) -> Result<StartedTest, PlayerError> {
        self.start_on(&vec![None; threads])
    }

    /// Builds the players for a thread for each of `boards`, which show the games if they are given.
    pub(crate) fn start_on(self, boards: &[Option<Board>]) -> Result<StartedTest, PlayerError> {
        let boards = &boards[..boards.len().min(self.rule.max_pairs() as usize)];
        let mut names = Default::default();
        let entrants = match self.game {
            GameKind::Chess => Entrants::Chess(self.entrants(boards, &mut names)?),
            GameKind::Janggi => Entrants::Janggi(self.entrants(boards, &mut names)?),
        };
        Ok(StartedTest { test: self, names, entrants })
    }

    fn entrants<G: Playable>(
        &self,
        boards: &[Option<Board>],
        names: &mut [String; 2],
    ) -> Result<Vec<[Entrant<G>; 2]>, PlayerError> {
        let mut entrants = Vec::new();
        for board in boards {
            let first = self.players[0].build(self.limits[0])?;
            let second = self.players[1].build(self.limits[1])?;
            if entrants.is_empty() {
                check_openings([&*first, &*second], self.book.share(Purpose::Rating))?;
            }
            *names = distinct_names([first.name(), second.name()]);
            entrants.push([(first, 0), (second, 1)].map(|(player, index)| Entrant {
                player,
                game: self.game,
                name: names[index].clone(),
                opponent: names[1 - index].clone(),
                board: board.clone(),
            }));
        }
        Ok(entrants)
    }
}

impl StartedTest {
    /// What records call the two players.
    pub fn names(&self) -> &[String; 2] {
        &self.names
    }

    /// Plays the test. `watch` sees the games of each pair as it ends, and the result so far. An
    /// error from it ends the test, and so does `interrupted`, at the next move.
    pub fn play<E>(
        self,
        interrupted: &AtomicBool,
        watch: impl FnMut(&[Record; 2], &Pentanomial) -> Result<(), E>,
    ) -> Result<Pentanomial, E> {
        let Test { rule, ref book, seed, ref rules, .. } = self.test;
        let pairs = Pairs { rule, book, seed, rules };
        match self.entrants {
            Entrants::Chess(mut all) => pairs.play(all.iter_mut().map(seats), interrupted, watch),
            Entrants::Janggi(mut all) => pairs.play(all.iter_mut().map(seats), interrupted, watch),
        }
    }
}

fn seats<G: Playable>([first, second]: &mut [Entrant<G>; 2]) -> Seats<'_, G> {
    [first, second]
}

/// Adds (A) and (B) to the names of two players that have the same one.
fn distinct_names([first, second]: [&str; 2]) -> [String; 2] {
    if first == second {
        [format!("{first} (A)"), format!("{second} (B)")]
    } else {
        [first.to_owned(), second.to_owned()]
    }
}
