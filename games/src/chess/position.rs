//! Questions about a position that cozy-chess does not answer as the rules of chess do.

use cozy_chess::{BitBoard, Board, Move, Piece, Rank, Square, get_pawn_attacks};

/// The square behind a pawn that has just made two steps, whether or not it can be taken.
#[inline(always)]
pub fn en_passant_square(board: &Board) -> Option<Square> {
    board.en_passant().map(|file| Square::new(file, Rank::Sixth.relative_to(board.side_to_move())))
}

/// That square, if a pawn may capture on it.
#[inline]
pub(crate) fn legal_en_passant_square(board: &Board) -> Option<Square> {
    let to = en_passant_square(board)?;
    let us = board.side_to_move();
    let pawns = get_pawn_attacks(to, !us) & board.colored_pieces(us, Piece::Pawn);
    pawns.iter().any(|from| board.is_legal(Move { from, to, promotion: None })).then_some(to)
}

/// A hash that is equal for positions that count as repeated. `Board::hash` is not: it includes an
/// en passant square that no pawn can use.
#[inline]
pub(super) fn repetition_key(board: &Board) -> u64 {
    if legal_en_passant_square(board).is_some() { board.hash() } else { board.hash_without_ep() }
}

/// `board` with these counters, as far as they are in range.
pub(crate) fn with_counters(board: &Board, halfmove_clock: u8, move_number: u16) -> Board {
    let mut board = board.clone();
    board.set_halfmove_clock(halfmove_clock.min(100));
    board.set_fullmove_number(move_number.max(1));
    board
}

/// Whether the side to move is neither mated nor stalemated.
pub(super) fn has_legal_move(board: &Board) -> bool {
    board.generate_moves(|_| true)
}

/// Whether no series of moves can end in mate, with these pieces on the board beside the kings: one
/// minor piece at most, or bishops of one colour.
#[inline(always)]
pub fn is_insufficient_material(others: BitBoard, knights: BitBoard, bishops: BitBoard) -> bool {
    others == knights | bishops
        && (others.len() <= 1
            || others == bishops & BitBoard::DARK_SQUARES
            || others == bishops & BitBoard::LIGHT_SQUARES)
}

pub(super) fn has_insufficient_material(board: &Board) -> bool {
    let others = board.occupied() ^ board.pieces(Piece::King);
    is_insufficient_material(others, board.pieces(Piece::Knight), board.pieces(Piece::Bishop))
}
