//! What has been played in a room: statistics, and each game with a member's own note on it.

use serde::Serialize;
use utoipa::ToSchema;

use super::Member;
use crate::Club;
use crate::error::{Error, Result, bounded};
use crate::game::{GameSummary, GameView, StoredGame};
use crate::store::Books;

const MAX_NOTE: usize = 10_000;

/// All that has been played in a room.
#[derive(Debug, Serialize, ToSchema)]
pub struct History {
    /// Newest first.
    games: Vec<GameSummary>,
    /// The asker's, and then the other's.
    statistics: Vec<Statistics>,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Statistics {
    pub(crate) name: String,
    pub(crate) wins: u32,
    pub(crate) losses: u32,
    pub(crate) draws: u32,
    pub(crate) moves: u32,
    pub(crate) captures: u32,
    pub(crate) checks: u32,
    pub(crate) mean_millis: Option<f64>,
    pub(crate) fastest_millis: Option<i64>,
    pub(crate) slowest_millis: Option<i64>,
}

/// A game of a room, with the asker's own note on it.
#[derive(Debug, Serialize, ToSchema)]
pub struct PastGame {
    game: GameView,
    note: String,
}

impl Member {
    fn own_game(&self, books: &Books, id: i64) -> Result<StoredGame> {
        Some(books.game(id)?)
            .filter(|game| game.room == Some(self.room))
            .ok_or(Error::NotFound("game"))
    }
}

impl Club {
    /// The games and statistics of `member`'s room.
    pub fn history(&self, member: &Member) -> Result<History> {
        self.store.read(|books| {
            let of = |name| books.statistics(member.room, name);
            let statistics = vec![of(&member.name)?, of(&member.other)?];
            Ok(History { games: books.games(Some(member.room))?, statistics })
        })
    }

    /// One of those games.
    pub fn past_game(&self, member: &Member, id: i64) -> Result<PastGame> {
        self.store.read(|books| {
            Ok(PastGame { game: member.own_game(books, id)?.view(), note: books.note(member, id)? })
        })
    }

    /// Replaces their note on it, which the other does not see.
    pub fn set_note(&self, member: &Member, id: i64, text: &str) -> Result<()> {
        let text = bounded("a note", text, MAX_NOTE)?;
        self.store.write(|books| books.set_note(member, member.own_game(books, id)?.id, text))
    }
}
