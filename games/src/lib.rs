//! Rules and notation of the games that Pawl plays, and the record of a played game.
//!
//! Everything here is pure: no engines, no async, no network. Crates that should not care which
//! game is played use [`GameKind`], [`Opening`] and [`Record`]; the rest use the [`Game`] trait.

pub mod chess;
mod cutoffs;
mod game;
mod kind;
mod opening;
mod record;
mod rng;
pub mod text;

pub use cutoffs::Cutoffs;
pub use game::{Conclusion, Ending, Game, MoveCode, Outcome, Side};
pub use kind::{GameKind, UnknownGame};
pub use opening::{Opening, Purpose};
pub use record::{Ply, Record, RecordError};
pub use rng::Rng;
