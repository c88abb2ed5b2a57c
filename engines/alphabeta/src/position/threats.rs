//! The squares that the opponent of the side to move attacks. The history keeps moves from and to
//! such squares apart from others.

use std::hint::select_unpredictable as select;

use cozy_chess::{
    BitBoard, Color, File, Piece, get_bishop_moves, get_king_moves, get_knight_moves,
    get_rook_moves,
};

use super::{Move, Occupant, Position};

/// The default knows nothing: no square counts as attacked, and none as safe.
#[derive(Clone, Copy, Default)]
pub(crate) struct Threats {
    attacked: BitBoard,
    safe: BitBoard,
    by_pawns: BitBoard,
    /// The attacks of pawns, knights and bishops.
    by_minors: BitBoard,
    /// Those and the attacks of rooks.
    by_rooks: BitBoard,
}

impl Threats {
    #[inline(always)]
    pub(crate) fn against_stm(position: &Position) -> Self {
        let them = !position.stm;
        let theirs = position.theirs;
        let occupied = position.occupied();
        let queens = position.pieces(Piece::Queen);
        let by_pawns = pawn_attacks(theirs & position.pieces(Piece::Pawn), them);
        let mut attacked = get_king_moves(position.king(them));
        let mut by_minors = by_pawns;
        for from in theirs & position.pieces(Piece::Knight) {
            by_minors |= get_knight_moves(from);
        }
        for from in theirs & position.diagonal_sliders() {
            let attacks = get_bishop_moves(from, occupied);
            attacked |= attacks;
            by_minors |= select(queens.has(from), BitBoard::EMPTY, attacks);
        }
        let mut by_rooks = by_minors;
        for from in theirs & position.straight_sliders() {
            let attacks = get_rook_moves(from, occupied);
            attacked |= attacks;
            by_rooks |= select(queens.has(from), BitBoard::EMPTY, attacks);
        }
        attacked |= by_rooks;
        Self { attacked, safe: !attacked, by_pawns, by_minors, by_rooks }
    }

    #[inline(always)]
    pub(crate) fn attacked(&self) -> BitBoard {
        self.attacked
    }

    #[inline(always)]
    pub(super) fn safe(&self) -> BitBoard {
        self.safe
    }

    /// The squares that are attacked by a piece of less value than `piece`.
    #[inline(always)]
    pub(crate) fn by_lesser_than(&self, piece: Occupant) -> BitBoard {
        let none = BitBoard::EMPTY;
        [none, self.by_pawns, self.by_pawns, self.by_minors, self.by_rooks, none, none, none]
            [piece.piece()]
    }

    /// Whether nothing can take the piece that makes `mv`, not even through the square that it
    /// leaves.
    #[inline(always)]
    pub(crate) fn is_safe_move(&self, mv: Move) -> bool {
        self.safe.has(mv.from()) & self.safe.has(mv.to())
    }
}

/// The squares that pawns of `color` attack from `squares`.
#[inline(always)]
pub(crate) fn pawn_attacks(squares: BitBoard, color: Color) -> BitBoard {
    let beside = (squares - File::A.bitboard()).0 >> 1 | (squares - File::H.bitboard()).0 << 1;
    BitBoard(if color == Color::White { beside << 8 } else { beside >> 8 })
}
