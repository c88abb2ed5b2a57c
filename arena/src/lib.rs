//! Games and local matches between two players, and the cores that they run on.
//!
//! The worker and `pawl match` both play through it. It has no async, and knows nothing of the
//! network or of what a game is for.

mod chess;
mod clock;
mod cores;
mod duel;
mod janggi;
mod ladder;
mod nets;
mod outside;
mod players;
mod referee;

pub use chess::EnginePlayer;
pub use clock::{Clocks, TimeControl, TimeControlError};
pub use cores::{Cores, Permit, Priority};
pub use duel::{Duel, Seats};
pub use janggi::{MinimaxPlayer, TreePlayer};
pub use ladder::{Ladder, LadderError};
pub use nets::{AnyNet, AnyNetError, Fingerprint};
pub use outside::{EngineError, Identity, OutsideEngine};
pub use players::{Choice, Forfeit, Player, RandomPlayer, Turn};
pub use referee::{Abandoned, Referee};
