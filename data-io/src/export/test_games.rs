//! The games of a test of the queue, under its players' names.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Context;
use pawl_arena::TimeControl;
use pawl_games::files::{PgnHeader, write_game};
use pawl_games::{Entry, GameKind, Record};
use pawl_proto::v1::{Batch, Test, TestPlayer};
use prost::Message;

use crate::output::{Content, DataFile, DataFormat, Selection, Split, Written};
use crate::scoresheet::pgn_date;

/// One of a test's batches.
pub struct TestBatch(Batch);

impl TestBatch {
    /// Reads a batch's file.
    pub fn read(bytes: &[u8]) -> anyhow::Result<Self> {
        Batch::decode(bytes).map(Self).context("a batch of games is unreadable")
    }

    /// Its pairs, each with the first player's game as the first side first.
    pub fn pairs(&self) -> anyhow::Result<Vec<[Record; 2]>> {
        Ok(self.games()?.as_chunks().0.to_vec())
    }

    /// Its games as PGN, or those of Janggi as .gib records.
    pub fn text(&self, test: &Test) -> anyhow::Result<Vec<u8>> {
        let mut text = Vec::new();
        for (place, game) in self.games()?.iter().enumerate() {
            let header = self.header(test, place);
            text.extend(write_game(self.0.game.parse()?, game, &header)?);
        }
        Ok(text)
    }

    fn games(&self) -> anyhow::Result<Vec<Record>> {
        let named = |(place, game)| {
            let mut game = Record::try_from(game)?;
            name_players(&self.0, place, &mut game);
            Ok(game)
        };
        self.0.games.iter().enumerate().map(named).collect()
    }

    fn header(&self, test: &Test, place: usize) -> PgnHeader {
        PgnHeader {
            event: format!("Pawl test {}, on {}", test.id, self.0.worker),
            date: pgn_date(UNIX_EPOCH + Duration::from_secs(test.added)),
            round: format!("{}.{}", self.0.job, place + 1),
            time_control: time_control(&self.0),
        }
    }
}

/// A file of a test's games or of their shuffled positions, which takes its name once it is whole.
pub struct TestGamesFile(DataFile);

impl TestGamesFile {
    /// Begins the file at `path`, in the `given` format or else the one that its name asks for.
    pub fn create(
        path: &Path,
        given: Option<DataFormat>,
        game: GameKind,
        content: Content,
    ) -> anyhow::Result<Self> {
        let format = DataFormat::choose(given, path, game, content)?;
        DataFile::create(path, format, content, Selection::shuffled(Split::All, 0)).map(Self)
    }

    /// Adds the games of a batch of `test`.
    pub fn add(&mut self, batch: &TestBatch, test: &Test) -> anyhow::Result<()> {
        for (place, game) in batch.games()?.into_iter().enumerate() {
            self.0.add(&Entry::Game(game), || batch.header(test, place))?;
        }
        Ok(())
    }

    /// Gives the file its name.
    pub fn finish(self) -> anyhow::Result<Written> {
        self.0.finish(|_| Ok(()))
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
