//! The formats that are read, and telling them apart by the start of a file.

use std::fmt;

use super::{binpack, bullet, foreign, gib, marlin, pgn, plain, polyglot, table, viri};
use crate::GameKind;

/// What a file holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Games in PGN.
    Pgn,
    /// A position on each line, with or without labels.
    Positions,
    /// bullet's positions of 32 bytes.
    Bullet,
    /// Games in viriformat.
    Viri,
    /// Records of Janggi.
    Gib,
    /// marlinflow's positions of 32 bytes.
    Marlin,
    /// Stockfish's compressed training data.
    Binpack,
    /// Stockfish's training data as text.
    Plain,
    /// A Polyglot opening book.
    Polyglot,
}

impl Format {
    /// The game that such a file is of.
    pub fn game(self) -> GameKind {
        if self == Self::Gib { GameKind::Janggi } else { GameKind::Chess }
    }

    /// The format of a file that starts with `head`, or why it cannot be read. Text that is in no
    /// other format may still have moves in it, so it counts as PGN.
    pub(super) fn of(head: &[u8]) -> Result<Self, String> {
        let binary = [
            (Self::Binpack, binpack::begins as fn(&[u8]) -> bool),
            (Self::Bullet, bullet::begins),
            (Self::Marlin, marlin::begins),
            (Self::Viri, viri::begins),
            (Self::Polyglot, polyglot::begins),
        ];
        if let Some((format, _)) = binary.into_iter().find(|(_, begins)| begins(head)) {
            return Ok(format);
        }
        let text = crate::text::decode(head);
        foreign::check(head, &text)?;
        if gib::begins(head) {
            Ok(Self::Gib)
        } else if text.lines().any(pgn::is_tag) {
            Ok(Self::Pgn)
        } else if plain::begins(&text) {
            Ok(Self::Plain)
        } else if text.lines().any(table::is_row) {
            Ok(Self::Positions)
        } else if text.contains('\0') {
            Err("it is not text, bulletformat, marlinformat, viriformat, binpack or a Polyglot book"
                .into())
        } else {
            Ok(Self::Pgn)
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pgn => "PGN",
            Self::Positions => "positions as text",
            Self::Bullet => "bulletformat",
            Self::Viri => "viriformat",
            Self::Gib => ".gib records",
            Self::Marlin => "marlinformat",
            Self::Binpack => "Stockfish's binpack",
            Self::Plain => "Stockfish's .plain",
            Self::Polyglot => "a Polyglot book",
        })
    }
}
