//! One stream of any format, as its games and positions.

use std::io::{self, Read};

use super::format::Format;
use super::lines::Lines;
use super::notes::{Note, Notes};
use super::options::ReadOptions;
use super::skipped::{Found, Skipped};
use super::unpack::{Archive, Input, decompress, peek};
use super::{binary, binpack, bullet, chain, gib, marlin, pgn, plain, polyglot, table, viri};
use crate::{Entry, GameKind};

type Entries<'r> = Box<dyn Iterator<Item = Found> + Send + 'r>;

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
    entries: Entries<'r>,
    notes: Notes,
}

impl<'r> Reader<'r> {
    /// Looks at the start of `input`, which may be packed with gzip, bzip2, xz or Zstandard.
    pub fn new(input: impl Read + Send + 'r) -> io::Result<Self> {
        Self::with_options(input, None, &ReadOptions::default())
    }

    /// The same, for a file that must be of `game`.
    pub fn of_game(input: impl Read + Send + 'r, game: GameKind) -> io::Result<Self> {
        Self::with_options(input, Some(game), &ReadOptions::default())
    }

    /// Either of those, with what the user has said about the file.
    #[doc(hidden)]
    pub fn with_options(
        input: impl Read + Send + 'r,
        game: Option<GameKind>,
        options: &ReadOptions,
    ) -> io::Result<Self> {
        let input = match decompress(Box::new(input))? {
            (input, None) => input,
            (_, Some(Archive::Zip)) => {
                return Err(io::Error::other("it is a zip archive; unpack it"));
            }
            (_, Some(Archive::Tar)) => {
                return Err(io::Error::other("it is a tar archive; unpack it"));
            }
        };
        let (head, input) = peek(input)?;
        let format = Format::of(&head).map_err(io::Error::other)?;
        match (format.game(), game) {
            (GameKind::Chess, Some(GameKind::Janggi)) => {
                return Err(io::Error::other("it holds no .gib records of Janggi"));
            }
            (found, Some(game)) if found != game => {
                return Err(io::Error::other(format!("it holds games of {found}, not of {game}")));
            }
            _ => {}
        }
        let notes = Notes::default();
        let entries = entries(format, input, &head, options, &notes)?;
        Ok(Self { format, entries, notes })
    }

    /// What the file was found to hold.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What it has taken the file's columns and comments to mean, so far.
    #[doc(hidden)]
    pub fn notes(&self) -> Vec<Note> {
        self.notes.all()
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Entry, Skipped>;

    fn next(&mut self) -> Option<Found> {
        self.entries.next()
    }
}

fn entries<'r>(
    format: Format,
    input: Input<'r>,
    head: &[u8],
    options: &ReadOptions,
    notes: &Notes,
) -> io::Result<Entries<'r>> {
    let in_its_own_units: Entries = match format {
        Format::Pgn => return Ok(Box::new(pgn::Games::new(input, head, options, notes))),
        Format::Positions => return Ok(Box::new(table::Table::new(input, head, options, notes)?)),
        Format::Gib => return Ok(Box::new(gib::Records::new(Lines::new(input, head)))),
        Format::Polyglot => return Ok(Box::new(polyglot::lines(input)?)),
        Format::Bullet => Box::new(binary::entries(input, bullet::read)),
        Format::Marlin => Box::new(binary::entries(input, marlin::read)),
        Format::Viri => Box::new(binary::entries(input, viri::read)),
        Format::Binpack => Box::new(chain::join(binpack::entries(input))),
        Format::Plain => Box::new(chain::join(plain::entries(Lines::new(input, head)))),
    };
    if matches!(format, Format::Binpack | Format::Plain) && options.pawn.is_none() {
        notes.about_file(
            "Its scores are taken as centipawns. If they are in Stockfish's internal units, give \
             the value of a pawn, such as --pawn 208.",
        );
    }
    let options = options.clone();
    Ok(Box::new(in_its_own_units.map(move |found| found.map(|entry| rescaled(entry, &options)))))
}

fn rescaled(mut entry: Entry, options: &ReadOptions) -> Entry {
    let rescale = |score: &mut Option<i16>| *score = score.map(|score| options.centipawns(score));
    match &mut entry {
        Entry::Position(position) => rescale(&mut position.mover_score),
        Entry::Game(game) => game.plies.iter_mut().for_each(|ply| rescale(&mut ply.mover_score)),
    }
    entry
}
