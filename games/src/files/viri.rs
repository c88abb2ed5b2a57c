//! viriformat: a board of 32 bytes, a move and White's score for each ply, and four zero bytes.
//!
//! After the pieces come the side to move and the en passant square, the two counters, an unused
//! score, White's half points and a spare byte.

use std::io::{self, BufRead};

use cozy_chess::{Board, BoardBuilder, Color, Move, Piece, Square};

use super::binary::{Decoded, SECOND_SIDE, pack_pieces, unpack_pieces};
use super::skipped::MAX_PLIES;
use crate::chess::{Chess, RecordBuilder, build_board, en_passant_square, for_white, is_castling};
use crate::{Ending, Entry, Game, Outcome, Record, RecordError, Side};

const CASTLING_ROOK: u8 = 6;
const BLACK_TO_MOVE: u8 = 128;
const NO_EN_PASSANT: u8 = 64;
/// The kinds of move, in a move's two highest bits.
const EN_PASSANT: u16 = 1;
const CASTLING: u16 = 2;
const PROMOTION: u16 = 3;
/// The format has no way to leave a score out, but its readers drop a position with this one.
const NO_SCORE: i16 = i16::MAX;

pub(super) fn begins(head: &[u8]) -> bool {
    head.first_chunk().is_some_and(|header| decode_header(header).is_ok())
}

pub(super) fn read(input: &mut dyn BufRead) -> Decoded {
    let mut header = [0; 32];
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

fn decode(header: &[u8; 32], plies: &[[u8; 4]]) -> Result<Record, String> {
    let (start, outcome) = decode_header(header)?;
    let mut builder = RecordBuilder::new(start);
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
    builder.end(Default::default(), outcome, Ending::Declared)
}

fn decode_move(code: u16) -> Move {
    let square = |shift: u16| Square::index(usize::from(code >> shift & 63));
    let promotion =
        (code >> 14 == PROMOTION).then(|| Piece::index(1 + usize::from(code >> 12 & 3)));
    Move { from: square(0), to: square(6), promotion }
}

fn decode_header(header: &[u8; 32]) -> Result<(Board, Outcome), String> {
    let mut setup = BoardBuilder::empty();
    let mut kings_passed = [false; Color::NUM];
    for (square, code) in unpack_pieces(header)? {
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
    let [.., turn, clock, low, high, _, _, half_points, _] = *header;
    setup.side_to_move = if turn & BLACK_TO_MOVE == 0 { Color::White } else { Color::Black };
    setup.en_passant = Square::try_index(usize::from(turn & !BLACK_TO_MOVE));
    setup.halfmove_clock = clock.min(100);
    setup.fullmove_number = u16::from_le_bytes([low, high]).max(1);
    let outcome = Outcome::of(Side::First, half_points).ok_or("its result is not 0, 1 or 2")?;
    Ok((build_board(&setup).map_err(|error| error.to_string())?, outcome))
}

/// The game from the end of its opening, in viriformat, if it has a result and that is no forfeit.
pub fn write_viri(record: &Record) -> Result<Option<Vec<u8>>, RecordError> {
    let Some(half_points) = record.label().half_points(Side::First) else {
        return Ok(None);
    };
    let mut bytes = encode_header(record.opening.play_out::<Chess>()?.board(), half_points);
    record.replay(|game: &Chess, mv, ply| {
        let stm = game.board().side_to_move();
        bytes.extend(encode_move(game.board(), mv).to_le_bytes());
        bytes.extend(ply.mover_score.map_or(NO_SCORE, |score| for_white(score, stm)).to_le_bytes());
    })?;
    bytes.extend([0; 4]);
    Ok(Some(bytes))
}

fn encode_header(board: &Board, half_points: u8) -> Vec<u8> {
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
    let [low, high] = board.fullmove_number().to_le_bytes();
    let rest = [turn, board.halfmove_clock(), low, high, 0, 0, half_points, 0];
    [&pack_pieces(board.occupied(), code)[..], &rest].concat()
}

fn encode_move(board: &Board, mv: Move) -> u16 {
    let (kind, piece) = match mv.promotion {
        Some(piece) => (PROMOTION, piece as u16 - 1),
        None if is_castling(board, mv) => (CASTLING, 0),
        None if en_passant_square(board) == Some(mv.to)
            && board.pieces(Piece::Pawn).has(mv.from) =>
        {
            (EN_PASSANT, 0)
        }
        None => (0, 0),
    };
    Chess::encode(Move { promotion: None, ..mv }).0 | piece << 12 | kind << 14
}
