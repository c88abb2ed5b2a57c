//! The games of a test of the queue, under its players' names.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Context;
use pawl_arena::TimeControl;
use pawl_games::files::{PgnHeader, write_gib, write_pgn};
use pawl_games::{GameKind, Record};
use pawl_proto::v1::{Batch, Test, TestPlayer};
use prost::Message;

use super::games::GameFormat;
use crate::scoresheet::pgn_date;
use crate::sink::Sink;
use crate::usage::UsageError;

/// One of a test's batches.
pub struct TestBatch(Batch);

impl TestBatch {
    /// Reads a batch's file.
    pub fn read(bytes: &[u8]) -> anyhow::Result<Self> {
        Batch::decode(bytes).map(Self).context("a batch of games is unreadable")
    }

    /// Its pairs, each with the first player's game as the first side first.
    pub fn pairs(&self) -> anyhow::Result<Vec<[Record; 2]>> {
        let mut pairs = Vec::new();
        for [first, second] in self.0.games.as_chunks::<2>().0 {
            let mut pair = [Record::try_from(first)?, Record::try_from(second)?];
            for (place, game) in pair.iter_mut().enumerate() {
                name_players(&self.0, place, game);
            }
            pairs.push(pair);
        }
        Ok(pairs)
    }

    /// Its games as PGN, or those of Janggi as .gib records, and how many they are.
    pub fn text(&self, test: &Test) -> anyhow::Result<(Vec<u8>, u64)> {
        let mut header = PgnHeader {
            event: format!("Pawl test {}, on {}", test.id, self.0.worker),
            date: pgn_date(UNIX_EPOCH + Duration::from_secs(test.added)),
            round: String::new(),
            time_control: time_control(&self.0),
        };
        let mut text = Vec::new();
        for (number, game) in (1..).zip(self.pairs()?.as_flattened()) {
            header.round = format!("{}.{number}", self.0.job);
            text.extend(match self.0.game.parse()? {
                GameKind::Chess => write_pgn(game, &header)?.into_bytes(),
                GameKind::Janggi => write_gib(game, &header.event)?,
            });
        }
        Ok((text, self.0.games.len() as u64))
    }
}

/// A file of a test's games, which takes its name once it is whole.
pub struct TestGamesFile(Sink);

impl TestGamesFile {
    /// Begins the file at `path`, whose name must not ask for another format.
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        if GameFormat::choose(None, path, GameKind::Chess).is_ok_and(|it| it == GameFormat::Viri) {
            let why = "a test's games are written as PGN; `pawl export games` writes viriformat";
            return Err(UsageError(why.into()).into());
        }
        Sink::create(path).map(Self)
    }

    /// Adds the games of a batch of `test`, and says how many they are.
    pub fn add(&mut self, batch: &TestBatch, test: &Test) -> anyhow::Result<u64> {
        let (text, games) = batch.text(test)?;
        self.0.write(text).map(|()| games)
    }

    /// Gives the file its name.
    pub fn finish(self) -> anyhow::Result<()> {
        self.0.finish()
    }
}

/// Names the players of the game at `place` in `batch` as their test does, if it is of one.
pub(super) fn name_players(batch: &Batch, place: usize, game: &mut Record) {
    let Some([first, second]) = batch.test.as_ref().map(|test| &test.players[..]) else { return };
    let name = |player: &TestPlayer| match &player.commit {
        Some(commit) => format!("{} {commit:.8}", player.name),
        None => player.name.clone(),
    };
    game.players = [name(first), name(second)];
    game.players.rotate_left(place % 2);
}

/// The clock that the games of `batch` were played with, if both players had the same one.
pub(super) fn time_control(batch: &Batch) -> Option<String> {
    let given = &batch.lineup.as_ref()?.time_control;
    let clock: TimeControl = given.parse().ok()?;
    let Some(test) = &batch.test else { return Some(given.clone()) };
    let is_shared = test.players.iter().all(|player| player.time_control == *given);
    Some(if is_shared { clock.scaled(test.clock_percent).to_string() } else { "?".to_owned() })
}
