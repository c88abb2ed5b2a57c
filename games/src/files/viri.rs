//! viriformat: a board in marlinformat, a move and White's score for each ply, and four zero bytes.

use std::io::{self, BufRead};

use cozy_chess::{Board, Move, Piece, Square};

use super::binary::Decoded;
use super::marlin::{self, read_marlin};
use super::skipped::MAX_PLIES;
use crate::chess::{Chess, RecordBuilder, for_white, is_castling, is_en_passant};
use crate::{Ending, Entry, Game, Record, RecordError, Side};

/// The kinds of move, in a move's two highest bits.
const EN_PASSANT: u16 = 1;
const CASTLING: u16 = 2;
const PROMOTION: u16 = 3;
/// The format has no way to leave a score out, but its readers drop a position with this one.
const NO_SCORE: i16 = i16::MAX;

pub(super) fn begins(head: &[u8]) -> bool {
    head.first_chunk().is_some_and(|header| read_marlin(header).is_ok())
}

pub(super) fn read(input: &mut dyn BufRead) -> Decoded {
    let mut header = [0; marlin::RECORD_BYTES];
    input.read_exact(&mut header)?;
    let mut plies = Vec::new();
    while plies.len() <= MAX_PLIES {
        let mut ply = [0; 4];
        input.read_exact(&mut ply)?;
        if ply == [0; 4] {
            return Ok(decode(&header, &plies).map(Entry::Game));
        }
        plies.push(ply);
    }
    Err(io::Error::other(format!("a game has over {MAX_PLIES} plies")))
}

fn decode(header: &[u8; marlin::RECORD_BYTES], plies: &[[u8; 4]]) -> Result<Record, String> {
    let start = read_marlin(header)?;
    let mut builder = RecordBuilder::new(start.board);
    for (number, ply) in (1..).zip(plies) {
        let mv = decode_move(u16::from_le_bytes([ply[0], ply[1]]));
        let score = i16::from_le_bytes([ply[2], ply[3]]);
        let stm = builder.board().side_to_move();
        if !builder.board().is_legal(mv) {
            return Err(format!("ply {number}, {mv}, is illegal"));
        }
        builder.play(mv);
        if score.unsigned_abs() < NO_SCORE.unsigned_abs() {
            builder.score_last(for_white(score, stm));
        }
    }
    builder.end(Default::default(), start.outcome, Ending::Declared)
}

fn decode_move(code: u16) -> Move {
    let square = |shift: u16| Square::index(usize::from(code >> shift & 63));
    let promotion =
        (code >> 14 == PROMOTION).then(|| Piece::index(1 + usize::from(code >> 12 & 3)));
    Move { from: square(0), to: square(6), promotion }
}

/// The game from the end of its opening, in viriformat, if it has a result and that is no forfeit.
pub fn write_viri(record: &Record) -> Result<Option<Vec<u8>>, RecordError> {
    let Some(half_points) = record.label().half_points(Side::First) else {
        return Ok(None);
    };
    let mut bytes =
        marlin::encode(record.opening.play_out::<Chess>()?.board(), 0, half_points).to_vec();
    record.replay(|game: &Chess, mv, ply| {
        let stm = game.board().side_to_move();
        bytes.extend(encode_move(game.board(), mv).to_le_bytes());
        bytes.extend(ply.mover_score.map_or(NO_SCORE, |score| for_white(score, stm)).to_le_bytes());
    })?;
    bytes.extend([0; 4]);
    Ok(Some(bytes))
}

fn encode_move(board: &Board, mv: Move) -> u16 {
    let (kind, piece) = match mv.promotion {
        Some(piece) => (PROMOTION, piece as u16 - 1),
        None if is_castling(board, mv) => (CASTLING, 0),
        None if is_en_passant(board, mv) => (EN_PASSANT, 0),
        None => (0, 0),
    };
    Chess::encode(Move { promotion: None, ..mv }).0 | piece << 12 | kind << 14
}
