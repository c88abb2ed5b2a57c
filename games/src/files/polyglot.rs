//! A Polyglot book: entries of 16 bytes, sorted by the hash of their position. Each has a move and its
//! weight. The positions are found by following the moves from the start.

use std::collections::HashSet;
use std::io::{self, Read};

use cozy_chess::{Board, Color, Move, Piece, Square, get_pawn_attacks};
use polyglot_book_rs::BoardPosition;
use polyglot_book_rs::hash::polyglot_hash;

use super::skipped::{Found, MAX_PLIES};
use super::unpack::Input;
use crate::chess::{RecordBuilder, en_passant_square};
use crate::{Ending, Entry, Outcome};

const ENTRY_BYTES: usize = 16;
const MAX_BYTES: u64 = 1 << 30;

/// Whether it is whole entries in order, of which those that are no part of a header have a move.
pub(super) fn begins(head: &[u8]) -> bool {
    let (entries, rest) = head.as_chunks::<ENTRY_BYTES>();
    let has_move = |entry: &[u8; ENTRY_BYTES]| key(entry) != 0 && entry[8] >> 4 <= 4;
    rest.is_empty()
        && head.contains(&0)
        && entries.is_sorted_by_key(key)
        && entries.last().is_some_and(has_move)
        && entries.iter().all(|entry| key(entry) == 0 || has_move(entry))
}

/// Each line of the book that ends in another position, as a game of book moves.
pub(super) fn lines(input: Input) -> io::Result<impl Iterator<Item = Found> + Send + use<>> {
    let mut book = Vec::new();
    if input.take(MAX_BYTES + 1).read_to_end(&mut book)? as u64 > MAX_BYTES {
        return Err(io::Error::other("it is a Polyglot book of over 1 GiB"));
    }
    if moves(&book, &Board::default()).is_empty() {
        return Err(io::Error::other("it is a Polyglot book with no move for the start position"));
    }
    let mut unvisited = vec![(Board::default(), Vec::new())];
    let mut seen = HashSet::new();
    Ok(std::iter::from_fn(move || {
        loop {
            let (board, line) = unvisited.pop()?;
            let moves = moves(&book, &board);
            if moves.is_empty() || line.len() == MAX_PLIES {
                return Some(Ok(game_of(&line)));
            }
            for mv in moves {
                let mut after = board.clone();
                after.play_unchecked(mv);
                if seen.insert(polyglot_hash(&Hashed(&after))) {
                    unvisited.push((after, [&line[..], &[mv]].concat()));
                }
            }
        }
    }))
}

fn key(entry: &[u8; ENTRY_BYTES]) -> u64 {
    u64::from_be_bytes(entry.as_chunks().0[0])
}

/// The book's legal moves. One with the weight 0 is never to be played.
fn moves(book: &[u8], board: &Board) -> Vec<Move> {
    let entries = book.as_chunks().0;
    let hash = polyglot_hash(&Hashed(board));
    let first = entries.partition_point(|entry| key(entry) < hash);
    let own = entries[first..].iter().take_while(|entry| key(entry) == hash);
    let decode = |entry: &[u8; ENTRY_BYTES]| {
        let code = usize::from(u16::from_be_bytes([entry[8], entry[9]]));
        let promotion = Piece::try_index(code >> 12).filter(|&piece| piece != Piece::Pawn);
        Move { from: Square::index(code >> 6 & 63), to: Square::index(code & 63), promotion }
    };
    own.filter(|entry| entry[10..12] != [0, 0])
        .map(decode)
        .filter(|&mv| board.is_legal(mv))
        .collect()
}

fn game_of(line: &[Move]) -> Entry {
    let mut builder = RecordBuilder::new(Board::default());
    for &mv in line {
        builder.play(mv);
        builder.mark_last_as_book();
    }
    let game = builder.end(Default::default(), Outcome::Unknown, Ending::Unfinished);
    Entry::Game(game.expect("a game without a result cannot contradict it"))
}

/// A board as the library that has Polyglot's hash sees it.
struct Hashed<'b>(&'b Board);

impl BoardPosition for Hashed<'_> {
    fn piece_at(&self, square: u8) -> polyglot_book_rs::types::Piece {
        let square = Square::index(square.into());
        let letter = self.0.piece_on(square).map_or(' ', char::from);
        let is_white = self.0.colors(Color::White).has(square);
        let letter = if is_white { letter.to_ascii_uppercase() } else { letter };
        polyglot_book_rs::types::Piece::from_char(letter)
    }

    fn is_white_to_move(&self) -> bool {
        self.0.side_to_move() == Color::White
    }

    fn castling_rights(&self) -> u8 {
        let rights = Color::ALL.map(|color| self.0.castle_rights(color));
        let rooks = rights.into_iter().flat_map(|rights| [rights.short, rights.long]);
        rooks.enumerate().map(|(bit, rook)| u8::from(rook.is_some()) << bit).sum()
    }

    /// It counts if a pawn stands ready to capture, even if that pawn is pinned.
    fn en_passant_file(&self) -> Option<u8> {
        let us = self.0.side_to_move();
        let pawns = self.0.colored_pieces(us, Piece::Pawn);
        let square = en_passant_square(self.0)?;
        (!(get_pawn_attacks(square, !us) & pawns).is_empty()).then_some(square.file() as u8)
    }
}
