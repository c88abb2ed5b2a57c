//! What a move does, and its 16-bit code. Castling is the king taking its own rook throughout.

use cozy_chess::{Board, Move, Piece, Square};

use super::en_passant_square;

/// Every legal move.
pub fn legal_moves(board: &Board) -> Vec<Move> {
    let mut moves = Vec::with_capacity(64);
    board.generate_moves(|piece_moves| {
        moves.extend(piece_moves);
        false
    });
    moves
}

/// Whether `mv` castles.
#[inline]
pub(crate) fn is_castling(board: &Board, mv: Move) -> bool {
    board.colors(board.side_to_move()).has(mv.to)
}

/// Whether `mv` captures en passant.
pub(crate) fn is_en_passant(board: &Board, mv: Move) -> bool {
    board.pieces(Piece::Pawn).has(mv.from) && en_passant_square(board) == Some(mv.to)
}

#[inline]
fn is_diagonal_pawn_move(board: &Board, mv: Move) -> bool {
    board.pieces(Piece::Pawn).has(mv.from) & (mv.from.file() != mv.to.file())
}

/// The piece that `mv` takes, en passant included.
#[inline]
pub fn captured_piece(board: &Board, mv: Move) -> Option<Piece> {
    if board.colors(!board.side_to_move()).has(mv.to) {
        board.piece_on(mv.to)
    } else {
        is_diagonal_pawn_move(board, mv).then_some(Piece::Pawn)
    }
}

/// Whether `mv` changes the material: a capture or a promotion.
#[inline]
pub(super) fn is_noisy(board: &Board, mv: Move) -> bool {
    board.colors(!board.side_to_move()).has(mv.to)
        | mv.promotion.is_some()
        | is_diagonal_pawn_move(board, mv)
}

/// Bits 0 to 5 are the origin (a1 = 0), 6 to 11 the destination, and 12 to 14 the promotion
/// (0 for none, then knight, bishop, rook, queen). No move has the code 0.
#[inline]
pub fn pack_move(mv: Move) -> u16 {
    mv.from as u16 | (mv.to as u16) << 6 | mv.promotion.map_or(0, |piece| piece as u16) << 12
}

/// The inverse of [`pack_move`]. It does not check legality.
#[inline]
pub(super) fn unpack_move(code: u16) -> Option<Move> {
    let code = usize::from(code);
    let promotion = match code >> 12 {
        0 => None,
        piece @ 1..=4 => Some(Piece::index(piece)),
        _ => return None,
    };
    let from = Square::index(code & 63);
    let to = Square::index(code >> 6 & 63);
    (from != to).then_some(Move { from, to, promotion })
}
