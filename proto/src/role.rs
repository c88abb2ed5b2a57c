//! The three parts that a process can have in a cluster.

use std::fmt;
use std::str::FromStr;

/// What a token lets its holder do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Play games.
    Worker,
    /// Read the replay buffer and submit candidates.
    Trainer,
    /// All of that, and watch and steer the run.
    Admin,
}

impl Role {
    /// Every role.
    pub const ALL: [Self; 3] = [Self::Worker, Self::Trainer, Self::Admin];
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Worker => "worker",
            Self::Trainer => "trainer",
            Self::Admin => "admin",
        })
    }
}

/// A name that is not one of [`Role`]'s.
#[derive(Debug, thiserror::Error)]
#[error("a role is worker, trainer or admin")]
pub struct UnknownRole;

impl FromStr for Role {
    type Err = UnknownRole;

    fn from_str(name: &str) -> Result<Self, UnknownRole> {
        let is_named = |role: &Self| role.to_string().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(is_named).ok_or(UnknownRole)
    }
}
