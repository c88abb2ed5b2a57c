//! Files of games and positions, as other programs write and read them.
//!
//! A [`Reader`] finds a file's format from its content and streams it. What it cannot read it
//! reports and passes over. `docs/data.md` gives the formats and the limits.

mod binary;
mod bullet;
mod gib;
mod lines;
mod pgn;
mod positions;
mod skipped;
mod unpack;
mod viri;

use std::fmt;
use std::io::{self, Read};

pub use bullet::write_bullet;
pub use gib::write_gib;
pub use pgn::{PgnHeader, write_pgn};
pub use positions::write_position;
pub use skipped::{MAX_PLIES, Skipped};
pub use viri::write_viri;

use self::lines::Lines;
use self::skipped::Found;
use self::unpack::{peek, unpacked};
use crate::{Entry, GameKind};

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
}

impl Format {
    /// The game that such a file is of.
    pub fn game(self) -> GameKind {
        if self == Self::Gib { GameKind::Janggi } else { GameKind::Chess }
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
        })
    }
}

/// The games and positions of a file, in order.
///
/// ```
/// use pawl_games::Entry;
/// use pawl_games::files::{Format, Reader};
///
/// let mut reader = Reader::new("1. f3 e5 2. g4?? Qh4# 0-1".as_bytes()).unwrap();
/// assert_eq!(reader.format(), Format::Pgn);
/// assert!(matches!(reader.next(), Some(Ok(Entry::Game(game))) if game.plies.len() == 4));
/// ```
pub struct Reader<'r> {
    format: Format,
    entries: Box<dyn Iterator<Item = Found> + Send + 'r>,
}

impl<'r> Reader<'r> {
    /// Looks at the start of `input`, which may be packed with gzip or Zstandard.
    pub fn new(input: impl Read + Send + 'r) -> io::Result<Self> {
        let (head, input) = peek(unpacked(Box::new(input))?)?;
        if bullet::begins(&head) {
            return Ok(Self::of(Format::Bullet, binary::entries(input, bullet::read)));
        }
        if viri::begins(&head) {
            return Ok(Self::of(Format::Viri, binary::entries(input, viri::read)));
        }
        let text = crate::text::decode(&head);
        let lines = Lines::new(input, &head);
        if gib::begins(&head) {
            return Ok(Self::of(Format::Gib, gib::Records::new(lines)));
        }
        match (text.lines().any(pgn::is_tag), text.lines().any(positions::is_one)) {
            (false, true) => {
                positions::check_results(&text).map_err(io::Error::other)?;
                Ok(Self::of(Format::Positions, positions::entries(lines)))
            }
            (false, false) if text.contains('\0') => {
                Err(io::Error::other("it is not text, bulletformat or viriformat"))
            }
            _ => Ok(Self::of(Format::Pgn, pgn::Games::new(lines))),
        }
    }

    /// The same, for a file that must be of `game`.
    pub fn of_game(input: impl Read + Send + 'r, game: GameKind) -> io::Result<Self> {
        let reader = Self::new(input)?;
        match (reader.format.game(), game) {
            (found, _) if found == game => Ok(reader),
            (_, GameKind::Janggi) => Err(io::Error::other("it holds no .gib records of Janggi")),
            (found, _) => {
                Err(io::Error::other(format!("it holds games of {found}, not of {game}")))
            }
        }
    }

    /// What the file was found to hold.
    pub fn format(&self) -> Format {
        self.format
    }

    fn of(format: Format, entries: impl Iterator<Item = Found> + Send + 'r) -> Self {
        Self { format, entries: Box::new(entries) }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Entry, Skipped>;

    fn next(&mut self) -> Option<Found> {
        self.entries.next()
    }
}
