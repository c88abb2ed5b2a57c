//! Games and local matches between two players, and the cores that they run on.
//!
//! It has no async and no network: the worker and `pawl match` both play through it.

mod clock;
mod cores;
mod duel;
mod janggi;
mod ladder;
mod nets;
mod outside;
mod players;
mod referee;

pub use clock::{Clocks, TimeControl, TimeControlError};
pub use cores::{Cores, Permit, Priority};
pub use duel::{Duel, Seats};
pub use janggi::{MinimaxPlayer, TreePlayer};
pub use ladder::{Ladder, LadderError};
pub use nets::{AnyNet, AnyNetError, Fingerprint};
pub use outside::{EngineError, Identity, OutsideEngine};
pub use players::{Choice, EnginePlayer, Forfeit, Player, RandomPlayer, Turn};
pub use referee::{Abandoned, Referee};
