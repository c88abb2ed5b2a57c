//! Rooms, with their members, chat, notes and statistics.

use rusqlite::{Row, params};

use super::tables::Tables;
use crate::error::{Error, Result};
use crate::game::now;
use crate::member::{Member, Message, Statistics};

const MEMBERS: &str = "SELECT me.id, me.room, me.name, other.name, me.secret
    FROM members me JOIN members other ON other.room = me.room AND other.id != me.id";

impl Tables<'_> {
    /// Each member is a name and a secret.
    pub(crate) fn add_room(&self, members: [(&str, String); 2]) -> Result<()> {
        let room = self.insert("INSERT INTO rooms DEFAULT VALUES", [])?;
        for (name, secret) in members {
            let statement = "INSERT INTO members (room, name, secret) VALUES (?, ?, ?)";
            self.change(statement, params![room, name, secret])?;
        }
        Ok(())
    }

    /// The two members of a room are neighbours, and the newest room is first.
    pub(crate) fn members(&self) -> Result<Vec<Member>> {
        self.all(&format!("{MEMBERS} ORDER BY me.room DESC, me.id"), [], member)
    }

    pub(crate) fn member(&self, secret: &str) -> Result<Option<Member>> {
        self.first(&format!("{MEMBERS} WHERE me.secret = ?"), [secret], member)
    }

    pub(crate) fn set_secret(&self, member: i64, secret: &str) -> Result<()> {
        let statement = "UPDATE members SET secret = ? WHERE id = ?";
        match self.0.execute(statement, params![secret, member])? {
            0 => Err(Error::NotFound("player")),
            _ => Ok(()),
        }
    }

    pub(crate) fn revision(&self, room: i64) -> Result<i64> {
        Ok(self.0.query_row("SELECT revision FROM rooms WHERE id = ?", [room], |row| row.get(0))?)
    }

    pub(crate) fn touch(&self, room: i64) -> Result<()> {
        self.change("UPDATE rooms SET revision = revision + 1 WHERE id = ?", [room])
    }

    pub(crate) fn add_message(&self, member: &Member, text: &str) -> Result<()> {
        let statement = "INSERT INTO chat (member, time, text) VALUES (?, ?, ?)";
        self.change(statement, params![member.id, now(), text])
    }

    /// The newest `count` messages, oldest first.
    pub(crate) fn chat(&self, room: i64, count: i64) -> Result<Vec<Message>> {
        let query = "SELECT name, time, text FROM chat JOIN members ON members.id = member
                     WHERE room = ? ORDER BY chat.id DESC LIMIT ?";
        let mut messages = self.all(query, [room, count], |row| {
            Ok(Message { name: row.get(0)?, time: row.get(1)?, text: row.get(2)? })
        })?;
        messages.reverse();
        Ok(messages)
    }

    pub(crate) fn note(&self, member: &Member, game: i64) -> Result<String> {
        let query = "SELECT text FROM notes WHERE game = ? AND member = ?";
        Ok(self.first(query, [game, member.id], |row| row.get(0))?.unwrap_or_default())
    }

    pub(crate) fn set_note(&self, member: &Member, game: i64, text: &str) -> Result<()> {
        self.change("REPLACE INTO notes VALUES (?, ?, ?)", params![game, member.id, text])
    }

    pub(crate) fn statistics(&self, room: i64, name: &str) -> Result<Statistics> {
        let (wins, losses, draws) = self.0.query_row(
            "SELECT count(*) FILTER (WHERE result = iif(white = ?2, '1-0', '0-1')),
                    count(*) FILTER (WHERE result = iif(white = ?2, '0-1', '1-0')),
                    count(*) FILTER (WHERE result = '½-½')
             FROM games WHERE room = ?1",
            params![room, name],
            |row| row.try_into(),
        )?;
        let (moves, captures, checks, mean_millis, fastest_millis, slowest_millis) =
            self.0.query_row(
                "SELECT count(*), count(*) FILTER (WHERE san GLOB '*x*'),
                    count(*) FILTER (WHERE san GLOB '*[+#]'), avg(millis), min(millis), max(millis)
             FROM moves JOIN games ON id = game WHERE room = ? AND iif(side = 0, white, black) = ?",
                params![room, name],
                |row| row.try_into(),
            )?;
        Ok(Statistics {
            name: name.to_owned(),
            wins,
            losses,
            draws,
            moves,
            captures,
            checks,
            mean_millis,
            fastest_millis,
            slowest_millis,
        })
    }
}

fn member(row: &Row) -> rusqlite::Result<Member> {
    let (id, room, name, other, secret) = row.try_into()?;
    Ok(Member { id, room, name, other, secret })
}
