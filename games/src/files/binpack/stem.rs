//! The first entry of a chain, in 32 bytes: the occupied squares, four bits for each of them, and then
//! the move, the score, the result with the ply, and the halfmove clock. Numbers are big-endian.

use cozy_chess::{Board, BoardBuilder, Color, File, Move, Piece, Rank, Square};

use super::bits::{unzigzag, zigzag};
use crate::chess::{build_board, is_castling, is_en_passant, legal_en_passant_square};
use crate::files::binary::{PIECES_BYTES, pack_pieces, unpack_pieces};
use crate::files::chain::TrainingEntry;

const STEM_BYTES: usize = 32;
/// The codes below these are twice the piece, and one more for Black.
const EN_PASSANT_PAWN: u8 = 12;
const WHITE_CASTLING_ROOK: u8 = 13;
const BLACK_CASTLING_ROOK: u8 = 14;
const BLACK_KING_TO_MOVE: u8 = 15;
/// The kinds of move, in a move's two highest bits.
const PROMOTION: u16 = 1;
const CASTLING: u16 = 2;
const EN_PASSANT: u16 = 3;
const PLY_BITS: u32 = 14;

pub(super) fn read(stem: &[u8; STEM_BYTES]) -> Result<TrainingEntry, String> {
    let number = |place: usize| u16::from_be_bytes(stem[PIECES_BYTES..].as_chunks().0[place]);
    let [mv, score, result_and_ply, clock] = [0, 1, 2, 3].map(number);
    let mut setup = read_pieces(stem)?;
    setup.halfmove_clock = clock.min(100) as u8;
    setup.fullmove_number = result_and_ply % (1 << PLY_BITS) / 2 + 1;
    let board = build_board(&setup).map_err(|error| error.to_string())?;
    let square = |shift: u16| Square::index(usize::from(mv >> shift & 63));
    let promotion = (mv >> 14 == PROMOTION).then(|| Piece::index(1 + usize::from(mv & 3)));
    let mv = Move { from: square(8), to: square(2), promotion };
    match unzigzag(result_and_ply >> PLY_BITS) {
        _ if !board.is_legal(mv) => Err(format!("the move {mv} is illegal")),
        result @ -1..=1 => Ok(TrainingEntry { board, mv, score: unzigzag(score), result }),
        _ => Err("its result is not 1, 0 or -1".into()),
    }
}

fn read_pieces(stem: &[u8; STEM_BYTES]) -> Result<BoardBuilder, String> {
    let mut little_endian = *stem;
    little_endian[..8].reverse();
    let mut setup = BoardBuilder::empty();
    for (square, code) in unpack_pieces(&little_endian)? {
        let piece = match code {
            EN_PASSANT_PAWN => {
                let color = if square.rank() == Rank::Fourth { Color::White } else { Color::Black };
                setup.en_passant = Some(Square::new(square.file(), Rank::Third.relative_to(color)));
                (Piece::Pawn, color)
            }
            WHITE_CASTLING_ROOK | BLACK_CASTLING_ROOK => {
                let color = Color::index(usize::from(code - WHITE_CASTLING_ROOK));
                let rights = setup.castle_rights_mut(color);
                match square.file() {
                    File::A => rights.long = Some(File::A),
                    file => rights.short = Some(file),
                }
                (Piece::Rook, color)
            }
            BLACK_KING_TO_MOVE => {
                setup.side_to_move = Color::Black;
                (Piece::King, Color::Black)
            }
            _ => (Piece::index(usize::from(code / 2)), Color::index(usize::from(code % 2))),
        };
        *setup.square_mut(square) = Some(piece);
    }
    Ok(setup)
}

pub(super) fn write(entry: &TrainingEntry) -> Vec<u8> {
    let board = &entry.board;
    let mut stem = pack_pieces(board.occupied(), |square| piece_code(board, square)).to_vec();
    stem[..8].reverse();
    let ply = entry.ply().min((1 << PLY_BITS) - 1) as u16;
    let numbers = [
        move_code(board, entry.mv),
        zigzag(entry.score),
        zigzag(entry.result) << PLY_BITS | ply,
        board.halfmove_clock().into(),
    ];
    stem.extend(numbers.into_iter().flat_map(u16::to_be_bytes));
    stem
}

fn piece_code(board: &Board, square: Square) -> u8 {
    let color = board.color_on(square).unwrap_or(Color::White);
    let rights = board.castle_rights(color);
    let has_file = |file| file == Some(square.file());
    let is_on = |rank: Rank| square.rank() == rank.relative_to(color);
    let is_to_move = color == board.side_to_move();
    let is_exposed = || has_file(legal_en_passant_square(board).map(Square::file));
    match board.piece_on(square).unwrap_or(Piece::Pawn) {
        Piece::Pawn if !is_to_move && is_on(Rank::Fourth) && is_exposed() => EN_PASSANT_PAWN,
        Piece::Rook if is_on(Rank::First) && (has_file(rights.short) || has_file(rights.long)) => {
            WHITE_CASTLING_ROOK + color as u8
        }
        Piece::King if is_to_move && color == Color::Black => BLACK_KING_TO_MOVE,
        piece => 2 * piece as u8 + color as u8,
    }
}

fn move_code(board: &Board, mv: Move) -> u16 {
    let kind = match mv.promotion {
        Some(_) => PROMOTION,
        None if is_castling(board, mv) => CASTLING,
        None if is_en_passant(board, mv) => EN_PASSANT,
        None => 0,
    };
    let piece = mv.promotion.map_or(0, |piece| piece as u16 - 1);
    kind << 14 | (mv.from as u16) << 8 | (mv.to as u16) << 2 | piece
}
