//! Rules and notation of the games that Pawl plays, the record of a played game, and files of those.
//!
//! Everything here is pure: no engines, no async, no network. Crates that should not care which
//! game is played use [`GameKind`], [`Opening`] and [`Record`]; the rest use the [`Game`] trait.

mod book;
pub mod chess;
mod conclusion;
mod cutoffs;
mod entry;
pub mod files;
mod game;
pub mod janggi;
mod kind;
mod opening;
mod perft;
mod record;
mod rng;
pub mod shogi;
pub mod text;

pub use book::Book;
pub use conclusion::{Conclusion, Ending, Outcome};
pub use cutoffs::Cutoffs;
pub use entry::Entry;
pub use game::{Game, MoveCode, Side};
pub use kind::{GameKind, UnknownGame};
pub use opening::{Opening, Purpose};
pub use perft::perft;
pub use record::{Ply, Policy, Record, RecordError};
pub use rng::Rng;
