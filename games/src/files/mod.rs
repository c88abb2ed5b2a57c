//! Files of games and positions, as other programs write and read them.
//!
//! A [`Reader`] finds a file's format from its content and streams it. What it cannot read it
//! reports and passes over. `docs/data.md` gives the formats and the limits.

mod binary;
mod binpack;
mod bullet;
mod chain;
mod foreign;
mod format;
mod game;
mod gib;
mod lines;
mod marlin;
mod notes;
mod options;
mod pgn;
mod plain;
mod polyglot;
mod reader;
mod skipped;
mod table;
mod unpack;
mod viri;

pub use bullet::write_bullet;
pub use format::Format;
pub use gib::write_gib;
pub use pgn::{PgnHeader, write_pgn};
pub use reader::Reader;
pub use skipped::{MAX_PLIES, Skipped};
pub use table::write_position;
pub use viri::write_viri;
#[doc(hidden)]
pub use {
    binpack::BinpackWriter,
    chain::TrainingEntry,
    game::write_game,
    marlin::{read_marlin, write_marlin},
    notes::Note,
    options::{Column, Perspective, ReadOptions},
    pgn::{AnnotatedGame, AnnotatedGames, AnnotatedMove, Language},
    plain::write_plain,
    table::{CSV_HEADER, write_csv_row, write_epd},
    unpack::{Archive, decompress},
};
