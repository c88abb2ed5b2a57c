//! A game in the text format that people use for its kind.

use super::{PgnHeader, write_gib, write_pgn};
use crate::{GameKind, Record, RecordError};

/// `record` as PGN, or in Janggi as a .gib record, which has only the event of `header`.
pub fn write_game(
    game: GameKind,
    record: &Record,
    header: &PgnHeader,
) -> Result<Vec<u8>, RecordError> {
    match game {
        GameKind::Chess => write_pgn(record, header).map(String::into_bytes),
        GameKind::Janggi => write_gib(record, &header.event),
    }
}
