//! Rules and notation of the games that Pawl plays, the record of a played game, and files of those.
//!
//! Everything here is pure: no engines, no async, no network. Crates that should not care which
//! game is played use [`GameKind`], [`Opening`] and [`Record`]; the rest use the [`Game`] trait.

mod adjudication;
mod book;
pub mod chess;
mod compat;
mod entry;
pub mod files;
mod game;
mod game_result;
pub mod janggi;
mod kind;
mod opening;
mod opening_mix;
mod perft;
mod ply;
mod record;
mod record_error;
mod rng;
pub mod shogi;
mod side;
pub mod text;

pub use adjudication::Adjudication;
pub use book::Book;
#[allow(deprecated, reason = "the released names stay reachable")]
pub use compat::{Conclusion, Cutoffs};
pub use entry::Entry;
pub use game::{Game, MoveCode};
pub use game_result::{Ending, GameResult, Outcome};
pub use kind::{GameKind, UnknownGame};
pub use opening::{Opening, Purpose};
#[doc(hidden)]
pub use opening_mix::OpeningMix;
pub use perft::perft;
pub use ply::Ply;
pub use record::{Policy, Record};
pub use record_error::RecordError;
pub use rng::Rng;
pub use side::Side;
