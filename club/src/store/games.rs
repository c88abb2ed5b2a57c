//! Games, their moves, and the engine that plays one.

use std::time::Duration;

use pawl_alphabeta::{Net, Skill};
use pawl_games::{Ending, Game, Outcome, Side};
use rusqlite::{ErrorCode, Row, params};

use super::tables::Tables;
use crate::clock::TimeControl;
use crate::error::{Error, Result};
use crate::game::{GameSummary, StoredGame};
use crate::line::{Line, TIMEOUT, Verdict};
use crate::opponent::Opponent;
use crate::step::Step;

impl Tables<'_> {
    pub(crate) fn add_game(&self, game: &mut StoredGame) -> Result<()> {
        let [white, black] = &game.players;
        let base = game.time_control.map(|control| control.base_millis);
        let increment = game.time_control.map(|control| control.increment_millis);
        let added = self.0.execute(
            "INSERT INTO games (room, white, black, start, began, turn_began, base_millis,
                 increment_millis)
             VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7)",
            params![game.room, white, black, game.session.start(), game.began, base, increment],
        );
        added.map_err(|error| match error.sqlite_error_code() {
            Some(ErrorCode::ConstraintViolation) => {
                Error::conflict("you two have a game going; finish it first")
            }
            _ => error.into(),
        })?;
        game.id = self.0.last_insert_rowid();
        Ok(())
    }

    /// Saves `game`, which must have gained at most one move since it was read.
    pub(crate) fn save(&self, game: &StoredGame) -> Result<()> {
        let verdict = game.session.conclusion().map(Verdict::from);
        let (result, ending) = verdict.map(|verdict| (verdict.result, verdict.ending)).unzip();
        let offer = game.draw_offer.map(|side| side as u8);
        let [white, black] = game.takebacks_used;
        self.change(
            "UPDATE games SET revision = ?, turn_began = ?, result = ?, ending = ?, draw_offer = ?,
                 white_takebacks = ?, black_takebacks = ?
             WHERE id = ?",
            params![game.revision, game.turn_began, result, ending, offer, white, black, game.id],
        )?;
        let plies = game.millis.len() as i64;
        self.change("DELETE FROM moves WHERE game = ? AND ply > ?", [game.id, plies])?;
        if let Some((before, mv)) = game.session.moves().next_back() {
            let step = Step::new(before.board(), mv);
            let side = before.side_to_move() as u8;
            self.change(
                "INSERT OR IGNORE INTO moves VALUES (?, ?, ?, ?, ?, ?, ?)",
                params![game.id, plies, side, step.uci, step.san, step.fen, game.millis.last()],
            )?;
        }
        Ok(())
    }

    pub(crate) fn game(&self, id: i64) -> Result<StoredGame> {
        let moves =
            self.all("SELECT uci, millis FROM moves WHERE game = ? ORDER BY ply", [id], |row| {
                Ok((row.get::<_, String>(0)?, row.get::<_, i64>(1)?))
            })?;
        let mut statement = self.0.prepare("SELECT * FROM games WHERE id = ?")?;
        let mut rows = statement.query([id])?;
        let row = rows.next()?.ok_or(Error::NotFound("game"))?;

        let (moves, millis) = moves.into_iter().unzip();
        let line = Line { start: row.get("start")?, moves };
        let mut session = line.session_of_any_length().map_err(Error::store)?;
        let result: Option<String> = row.get("result")?;
        let outcomes = [Outcome::Win(Side::First), Outcome::Win(Side::Second), Outcome::Draw];
        if let Some(outcome) = outcomes.into_iter().find(|each| Some(each.to_string()) == result) {
            let is_on_time = row.get::<_, String>("ending")? == TIMEOUT;
            session.declare(outcome, if is_on_time { Ending::OutOfTime } else { Ending::Declared });
        }
        let base: Option<u32> = row.get("base_millis")?;
        let time_control = base
            .zip(row.get("increment_millis")?)
            .map(|(base_millis, increment_millis)| TimeControl { base_millis, increment_millis });
        Ok(StoredGame {
            id,
            room: row.get("room")?,
            players: [row.get("white")?, row.get("black")?],
            session,
            millis,
            time_control,
            revision: row.get("revision")?,
            began: row.get("began")?,
            turn_began: row.get("turn_began")?,
            draw_offer: row.get::<_, Option<u8>>("draw_offer")?.map(side),
            takebacks_used: [row.get("white_takebacks")?, row.get("black_takebacks")?],
        })
    }

    /// The newest game of `room`, or without a room the newest against the engine.
    pub(crate) fn newest_game(&self, room: Option<i64>) -> Result<Option<StoredGame>> {
        let query = "SELECT id FROM games WHERE room IS ? ORDER BY id DESC";
        self.first(query, [room], |row| row.get(0))?.map(|id| self.game(id)).transpose()
    }

    pub(crate) fn games_going_between_people(&self) -> Result<Vec<StoredGame>> {
        let query = "SELECT id FROM games WHERE room IS NOT NULL AND result IS NULL";
        self.all(query, [], |row| row.get(0))?.into_iter().map(|id| self.game(id)).collect()
    }

    pub(crate) fn games(&self, room: Option<i64>) -> Result<Vec<GameSummary>> {
        let query = "SELECT *, (SELECT count(*) FROM moves WHERE game = id) AS plies
                     FROM games WHERE room IS ? ORDER BY id DESC";
        self.all(query, [room], summary)
    }

    pub(crate) fn set_opponent(&self, game: i64, opponent: &Opponent) -> Result<()> {
        let Opponent { side, time, skill, net } = opponent;
        self.change("DELETE FROM opponent", [])?;
        self.change(
            "INSERT INTO opponent VALUES (?, ?, ?, ?, ?)",
            params![game, *side as u8, time.as_millis() as i64, skill.level(), net.to_bytes()],
        )
    }

    pub(crate) fn opponent_side(&self) -> Result<Side> {
        Ok(side(self.0.query_row("SELECT side FROM opponent", [], |row| row.get(0))?))
    }

    pub(crate) fn opponent(&self) -> Result<Opponent> {
        let (millis, skill, net): (u32, u8, Vec<u8>) =
            self.0
                .query_row("SELECT millis, skill, net FROM opponent", [], |row| row.try_into())?;
        Ok(Opponent {
            side: self.opponent_side()?,
            time: Duration::from_millis(millis.into()),
            skill: Skill::new(skill),
            net: Net::from_bytes(&net).map_err(Error::store)?,
        })
    }
}

fn side(number: u8) -> Side {
    if number == Side::First as u8 { Side::First } else { Side::Second }
}

fn summary(row: &Row) -> rusqlite::Result<GameSummary> {
    let result: Option<String> = row.get("result")?;
    let ending: Option<String> = row.get("ending")?;
    Ok(GameSummary {
        id: row.get("id")?,
        white: row.get("white")?,
        black: row.get("black")?,
        began: row.get("began")?,
        plies: row.get("plies")?,
        verdict: result.zip(ending).map(|(result, ending)| Verdict { result, ending }),
        note: None,
    })
}
