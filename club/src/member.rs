//! A member of a room, their chat messages and their statistics.

use serde::Serialize;
use utoipa::ToSchema;

/// One of the two people in a room. Only the club makes one, so holding it proves admission.
#[derive(Clone, Serialize, ToSchema)]
pub struct Member {
    pub(crate) id: i64,
    #[serde(skip)]
    pub(crate) room: i64,
    pub(crate) name: String,
    #[serde(skip)]
    pub(crate) other: String,
    /// The last part of the member's link.
    pub(crate) secret: String,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Message {
    pub(crate) name: String,
    /// When it was sent, in milliseconds since 1970.
    pub(crate) time: i64,
    pub(crate) text: String,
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

impl Member {
    /// Their own id, which is no secret.
    #[doc(hidden)]
    pub fn id(&self) -> i64 {
        self.id
    }

    /// Their own name.
    #[doc(hidden)]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The id of their room.
    pub fn room(&self) -> i64 {
        self.room
    }

    /// The name of the room's other member.
    pub fn other(&self) -> &str {
        &self.other
    }
}
