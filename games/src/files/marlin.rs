//! marlinformat: 32 bytes a position. viriformat starts each game with one of these.
//!
//! After the pieces come the side to move and the en passant square, the two counters, White's
//! score, White's half points and a spare byte.

use std::io::BufRead;

use cozy_chess::{Board, BoardBuilder, Color, Piece, Square};

use super::binary::{Decoded, PIECES_BYTES, SECOND_SIDE, pack_pieces, unpack_pieces};
use crate::chess::{LonePosition, build_board, en_passant_square, for_white};
use crate::{Entry, Outcome, Side};

pub(super) const RECORD_BYTES: usize = 32;
const CASTLING_ROOK: u8 = 6;
const BLACK_TO_MOVE: u8 = 128;
const NO_EN_PASSANT: u8 = 64;

/// Whether most of the first records are positions. In viriformat only the first is sure to be one.
pub(super) fn begins(head: &[u8]) -> bool {
    let (records, rest) = head.as_chunks();
    let records = records.iter().take(64);
    let positions = records.clone().filter(|record| read_marlin(record).is_ok()).count();
    2 * positions > records.len() && (positions > 1 || rest.is_empty())
}

pub(super) fn read(input: &mut dyn BufRead) -> Decoded {
    let mut record = [0; RECORD_BYTES];
    input.read_exact(&mut record)?;
    Ok(read_marlin(&record).map(Entry::Position))
}

/// The position of one record, or why it is none.
pub fn read_marlin(record: &[u8; RECORD_BYTES]) -> Result<LonePosition, String> {
    let mut setup = BoardBuilder::empty();
    let mut kings_passed = [false; Color::NUM];
    for (square, code) in unpack_pieces(record)? {
        let color = if code & SECOND_SIDE == 0 { Color::White } else { Color::Black };
        let piece = if code & 7 == CASTLING_ROOK {
            let rights = setup.castle_rights_mut(color);
            if kings_passed[color as usize] {
                rights.short = Some(square.file());
            } else {
                rights.long = Some(square.file());
            }
            Piece::Rook
        } else {
            Piece::try_index(usize::from(code & 7)).ok_or("it has an unknown piece code")?
        };
        kings_passed[color as usize] |= piece == Piece::King;
        *setup.square_mut(square) = Some((piece, color));
    }
    let [.., turn, clock, number_low, number_high, score_low, score_high, half_points, _] = *record;
    setup.side_to_move = if turn & BLACK_TO_MOVE == 0 { Color::White } else { Color::Black };
    setup.en_passant = Square::try_index(usize::from(turn & !BLACK_TO_MOVE));
    setup.halfmove_clock = clock.min(100);
    setup.fullmove_number = u16::from_le_bytes([number_low, number_high]).max(1);
    let outcome = Outcome::of(Side::First, half_points).ok_or("its result is not 0, 1 or 2")?;
    let score = i16::from_le_bytes([score_low, score_high]).max(-i16::MAX);
    Ok(LonePosition {
        board: build_board(&setup).map_err(|error| error.to_string())?,
        mover_score: Some(for_white(score, setup.side_to_move)),
        outcome,
    })
}

/// The position in marlinformat, if it has both a score and a result.
pub fn write_marlin(position: &LonePosition) -> Option<[u8; RECORD_BYTES]> {
    let score = for_white(position.mover_score?, position.board.side_to_move());
    Some(encode(&position.board, score, position.outcome.half_points(Side::First)?))
}

/// The score and the half points are White's.
pub(super) fn encode(board: &Board, score: i16, half_points: u8) -> [u8; RECORD_BYTES] {
    let code = |square: Square| {
        let color = board.color_on(square).unwrap_or(Color::White);
        let rights = board.castle_rights(color);
        let may_castle = square.rank() == board.king(color).rank()
            && [rights.short, rights.long].contains(&Some(square.file()));
        let piece = if may_castle {
            CASTLING_ROOK
        } else {
            board.piece_on(square).map_or(0, |piece| piece as u8)
        };
        piece | if color == Color::White { 0 } else { SECOND_SIDE }
    };
    let turn = en_passant_square(board).map_or(NO_EN_PASSANT, |square| square as u8)
        | if board.side_to_move() == Color::White { 0 } else { BLACK_TO_MOVE };
    let clock = board.halfmove_clock();
    let [number_low, number_high] = board.fullmove_number().to_le_bytes();
    let [score_low, score_high] = score.to_le_bytes();
    let rest = [turn, clock, number_low, number_high, score_low, score_high, half_points, 0];
    let mut record = [0; RECORD_BYTES];
    record[..PIECES_BYTES].copy_from_slice(&pack_pieces(board.occupied(), code));
    record[PIECES_BYTES..].copy_from_slice(&rest);
    record
}
