//! What has been played in a room: statistics, and each game with a member's own note on it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Error, Result, bounded};
use crate::game::{GameSummary, GameView, StoredGame};
use crate::member::{Member, Statistics};
use crate::state::Club;
use crate::store::Tables;

const MAX_NOTE: usize = 10_000;

/// All that has been played in a room.
#[derive(Debug, Serialize, ToSchema)]
pub struct History {
    /// The games, newest first.
    games: Vec<GameSummary>,
    /// The requesting member's statistics, and then the other member's.
    statistics: Vec<Statistics>,
}

/// A game of a room, with the requesting member's own note on it.
#[derive(Debug, Serialize, ToSchema)]
pub struct PastGame {
    game: GameView,
    note: String,
}

impl Member {
    pub(super) fn own_game(&self, tables: &Tables, id: i64) -> Result<StoredGame> {
        Some(tables.game(id)?)
            .filter(|game| game.room == Some(self.room))
            .ok_or(Error::NotFound("game"))
    }
}

impl Club {
    /// The games and statistics of `member`'s room.
    pub fn history(&self, member: &Member) -> Result<History> {
        self.store.read(|tables| {
            let of = |name| tables.statistics(member.room, name);
            let statistics = vec![of(&member.name)?, of(&member.other)?];
            let mut games = tables.games(Some(member.room))?;
            for game in &mut games {
                game.note = Some(tables.note(member, game.id)?);
            }
            Ok(History { games, statistics })
        })
    }

    /// One game of `member`'s room.
    pub fn past_game(&self, member: &Member, id: i64) -> Result<PastGame> {
        self.store.read(|tables| {
            Ok(PastGame {
                game: member.own_game(tables, id)?.view(),
                note: tables.note(member, id)?,
            })
        })
    }

    /// Replaces `member`'s note on a game. The other member does not see it.
    pub fn set_note(&self, member: &Member, id: i64, text: &str) -> Result<()> {
        let text = bounded("a note", text, MAX_NOTE)?;
        self.store.write(|tables| tables.set_note(member, member.own_game(tables, id)?.id, text))
    }
}
