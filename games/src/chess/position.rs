//! Questions about a position that cozy-chess does not answer as the rules of chess do.

use cozy_chess::{BitBoard, Board, Move, Piece, Rank, Square, get_pawn_attacks};

/// The square behind a pawn that has just made two steps, whether or not it can be taken.
#[inline(always)]
pub fn en_passant_square(board: &Board) -> Option<Square> {
    board.en_passant().map(|file| Square::new(file, Rank::Sixth.relative_to(board.side_to_move())))
}

/// A hash that is equal for positions that count as repeated. `Board::hash` is not: it includes an
/// en passant square that no pawn can use.
#[inline]
pub(super) fn repetition_key(board: &Board) -> u64 {
    let Some(to) = en_passant_square(board) else {
        return board.hash();
    };
    let us = board.side_to_move();
    let pawns = get_pawn_attacks(to, !us) & board.colored_pieces(us, Piece::Pawn);
    if pawns.iter().any(|from| board.is_legal(Move { from, to, promotion: None })) {
        board.hash()
    } else {
        board.hash_without_ep()
    }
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
