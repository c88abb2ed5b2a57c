//! Games and local matches between two players, and the cores that they run on.
//!
//! It has no async and no network: the worker and `pawl match` both play through it.

mod cores;
mod duel;
mod players;
mod referee;

pub use cores::{Cores, Permit, Priority};
pub use duel::Duel;
pub use players::{Choice, EnginePlayer, Player, RandomPlayer};
pub use referee::{Abandoned, Referee};
