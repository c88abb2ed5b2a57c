//! The games of a .gib file, to replay.

use pawl_games::files::Reader;
use pawl_games::janggi::Janggi;
use pawl_games::{Entry, Game, GameKind, Record};
use serde::Serialize;
use utoipa::ToSchema;

use super::board::step;
use crate::error::{Error, Result};
use crate::step::Step;

const MAX_GAMES: usize = 500;

/// The first 500 records of a file.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Records {
    games: Vec<RecordedGame>,
    /// For each record that was skipped, the reason why it cannot be read.
    skipped: Vec<String>,
    /// Whether the file goes on.
    has_more: bool,
}

#[derive(Debug, Serialize, ToSchema)]
struct RecordedGame {
    cho: String,
    han: String,
    start: String,
    moves: Vec<Step>,
    /// `1-0` if Cho won, `0-1`, `½-½` or `*`.
    result: String,
}

impl Records {
    /// Fails if there is no game to show.
    pub fn read(file: &[u8]) -> Result<Self> {
        let mut entries = Reader::of_game(file, GameKind::Janggi).map_err(Error::invalid)?;
        let mut records = Self::default();
        for entry in entries.by_ref().take(MAX_GAMES) {
            match entry {
                Ok(Entry::Game(record)) => records.games.push(RecordedGame::of(&record)?),
                Ok(Entry::Position(_)) => {}
                Err(why) => records.skipped.push(why.to_string()),
            }
        }
        if records.games.is_empty() {
            let why = records.skipped.first().map_or("it is empty", String::as_str);
            return Err(Error::Invalid(format!("no record in it can be read: {why}")));
        }
        Ok(Self { has_more: entries.next().is_some(), ..records })
    }
}

impl RecordedGame {
    fn of(record: &Record) -> Result<Self> {
        let mut game: Janggi = record.opening.start_game().map_err(Error::invalid)?;
        let start = game.fen();
        let codes = record.opening.moves.iter().chain(record.plies.iter().map(|ply| &ply.mv));
        let moves = codes.map(|&code| {
            let mv = game.decode_recorded(code).expect("the reader has played it");
            let step = step(&game, mv);
            game.play(mv);
            step
        });
        let [cho, han] = record.players.clone();
        let result = record.conclusion.outcome.to_string();
        Ok(Self { cho, han, start, moves: moves.collect(), result })
    }
}
