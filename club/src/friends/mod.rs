//! Games between two people. Their host makes them a room, in which each is known by a secret.

mod fair_play;
mod history;
mod review;
mod room;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::history::{History, PastGame};
pub use self::room::{Challenge, RoomView};
use crate::error::{Error, Result, bounded};
use crate::game::GameSummary;
use crate::member::Member;
use crate::state::Club;

const MAX_NAME: usize = 40;
const SECRET_BYTES: usize = 16;

/// Two people and their games, as their host sees them.
#[derive(Serialize, ToSchema)]
pub struct Room {
    id: i64,
    members: Vec<Member>,
    /// The games, newest first.
    games: Vec<GameSummary>,
}

impl Club {
    /// Makes a room, with a secret for each of its two members.
    pub fn add_room(&self, names: &[String; 2]) -> Result<()> {
        let one = name(&names[0])?;
        let other = name(&names[1])?;
        if one.to_lowercase() == other.to_lowercase() {
            return Err(Error::invalid("the two need different names"));
        }
        self.store.write(|tables| tables.add_room([(one, secret()?), (other, secret()?)]))
    }

    /// Every room, newest first.
    pub fn rooms(&self) -> Result<Vec<Room>> {
        self.store.read(|tables| {
            let room = |members: &[Member]| {
                let id = members[0].room;
                Ok(Room { id, members: members.to_vec(), games: tables.games(Some(id))? })
            };
            tables.members()?.chunks(2).map(room).collect()
        })
    }

    /// Gives a member a new secret. The old one then admits nobody.
    pub fn renew_secret(&self, member: i64) -> Result<()> {
        self.store.write(|tables| tables.set_secret(member, &secret()?))
    }

    /// The member who has this `secret`, if there is one.
    pub fn admit(&self, secret: &str) -> Result<Option<Member>> {
        self.store.read(|tables| tables.member(secret))
    }
}

fn name(text: &str) -> Result<&str> {
    match bounded("a name", text, MAX_NAME)? {
        "" => Err(Error::invalid("each of the two needs a name")),
        name if name.contains(char::is_control) => {
            Err(Error::invalid("a name is one line of text"))
        }
        name => Ok(name),
    }
}

fn secret() -> Result<String> {
    let mut bytes = [0; SECRET_BYTES];
    getrandom::fill(&mut bytes).map_err(Error::store)?;
    Ok(hex::encode(bytes))
}
