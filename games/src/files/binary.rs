//! What the binary formats have in common: a board of 24 bytes, and records that follow each other.

use std::io::{self, BufRead, BufReader};

use cozy_chess::{BitBoard, Square};

use super::skipped::{Found, Skipped};
use super::unpack::Input;
use crate::Entry;

pub(super) const PIECES_BYTES: usize = 24;
/// The bit of a piece's code that is set for the second side.
pub(super) const SECOND_SIDE: u8 = 8;

/// A record's entry, or why it has none. After an error of input nothing more can be read.
pub(super) type Decoded = io::Result<Result<Entry, String>>;

pub(super) fn entries(
    input: Input<'_>,
    read: fn(&mut dyn BufRead) -> Decoded,
) -> impl Iterator<Item = Found> + Send {
    let mut open = Some(BufReader::with_capacity(1 << 16, input));
    let mut line = 0;
    std::iter::from_fn(move || {
        let input = open.as_mut()?;
        line += 1;
        let decoded = match input.fill_buf() {
            Ok([]) => return None,
            Ok(_) => read(input),
            Err(error) => Err(error),
        };
        Some(match decoded {
            Ok(entry) => entry.map_err(|reason| Skipped { line, reason }),
            Err(mut error) => {
                if error.kind() == io::ErrorKind::UnexpectedEof {
                    error = io::Error::other("it is cut short");
                }
                open = None;
                Err(Skipped::cut_short(line, &error))
            }
        })
    })
}

/// The occupied squares as 64 bits, then four bits for each of them from a1 on.
pub(super) fn pack_pieces(occupied: BitBoard, code: impl Fn(Square) -> u8) -> [u8; PIECES_BYTES] {
    let mut bytes = [0; PIECES_BYTES];
    bytes[..8].copy_from_slice(&occupied.0.to_le_bytes());
    for (index, square) in occupied.iter().enumerate() {
        bytes[8 + index / 2] |= code(square) << (4 * (index % 2));
    }
    bytes
}

/// Each piece's square and code, from the start of a record.
pub(super) fn unpack_pieces(
    record: &[u8; 32],
) -> Result<impl Iterator<Item = (Square, u8)>, String> {
    let occupied = BitBoard(u64::from_le_bytes(record.as_chunks().0[0]));
    if occupied.len() > 32 {
        return Err("it has more than 32 pieces".into());
    }
    let code = |index: usize| record[8 + index / 2] >> (4 * (index % 2)) & 15;
    Ok(occupied.iter().enumerate().map(move |(index, square)| (square, code(index))))
}
