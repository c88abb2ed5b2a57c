//! A batch as the games and positions that it holds.

use pawl_games::Entry;

use crate::records::MalformedRecord;
use crate::v1;

/// The version of [`v1::Batch`] that this Pawl writes.
pub const BATCH_VERSION: u32 = 1;

impl v1::Batch {
    /// Its games, and then its lone positions.
    pub fn entries(&self) -> impl Iterator<Item = Result<Entry, MalformedRecord>> {
        let games = self.games.iter().map(|game| game.try_into().map(Entry::Game));
        games.chain(self.positions.iter().map(|lone| lone.try_into().map(Entry::Position)))
    }

    /// Adds a game or a position.
    pub fn push(&mut self, entry: &Entry) {
        match entry {
            Entry::Game(game) => self.games.push(game.into()),
            Entry::Position(lone) => self.positions.push(lone.into()),
        }
    }

    /// How many positions must be searched to score it.
    pub fn searches(&self) -> usize {
        self.games.iter().map(|game| game.plies.len()).sum::<usize>() + self.positions.len()
    }
}
