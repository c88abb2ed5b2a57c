//! Games between two people. Their host makes them a room, in which each is known by a secret.

mod fair_play;
mod history;
mod room;

use serde::Serialize;
use utoipa::ToSchema;

pub(crate) use self::history::Statistics;
pub use self::history::{History, PastGame};
pub(crate) use self::room::Message;
pub use self::room::{Challenge, RoomView};
use crate::Club;
use crate::error::{Error, Result, bounded};
use crate::game::GameSummary;
use crate::store::failure;

const MAX_NAME: usize = 40;
const SECRET_BYTES: usize = 16;

/// One of the two in a room. Only the club makes one, so to hold it is to have been admitted.
#[derive(Clone, Serialize, ToSchema)]
pub struct Member {
    pub(crate) id: i64,
    #[serde(skip)]
    pub(crate) room: i64,
    pub(crate) name: String,
    #[serde(skip)]
    pub(crate) other: String,
    /// What ends their link.
    pub(crate) secret: String,
}

/// Two people and their games, as their host sees them.
#[derive(Serialize, ToSchema)]
pub struct Room {
    id: i64,
    members: Vec<Member>,
    /// Newest first.
    games: Vec<GameSummary>,
}

impl Member {
    /// The id of their room.
    pub fn room(&self) -> i64 {
        self.room
    }

    /// The name of the other in it.
    pub fn other(&self) -> &str {
        &self.other
    }
}

impl Club {
    /// Makes a room, with a secret for each.
    pub fn add_room(&self, names: &[String; 2]) -> Result<()> {
        let [one, other] = [name(&names[0])?, name(&names[1])?];
        if one.to_lowercase() == other.to_lowercase() {
            return Err(Error::invalid("the two need different names"));
        }
        self.store.write(|books| books.add_room([(one, secret()?), (other, secret()?)]).map(drop))
    }

    /// Every room, newest first.
    pub fn rooms(&self) -> Result<Vec<Room>> {
        self.store.read(|books| {
            let room = |members: &[Member]| {
                let id = members[0].room;
                Ok(Room { id, members: members.to_vec(), games: books.games(Some(id))? })
            };
            books.members()?.chunks(2).map(room).collect()
        })
    }

    /// Gives a member a new secret. The old one no longer admits anybody.
    pub fn renew_secret(&self, member: i64) -> Result<()> {
        self.store.write(|books| books.set_secret(member, &secret()?))
    }

    /// Whose `secret` it is.
    pub fn admit(&self, secret: &str) -> Result<Option<Member>> {
        self.store.read(|books| books.member(secret))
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
    getrandom::fill(&mut bytes).map_err(failure)?;
    Ok(hex::encode(bytes))
}
