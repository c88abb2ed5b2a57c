//! The squares that the mover's opponent attacks. A move from or to one is another kind of move.

use cozy_chess::{
    BitBoard, Color, File, Piece, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_rook_moves,
};

use super::{Move, Position};

/// The default knows nothing: no square counts as attacked, and none as safe.
#[derive(Clone, Copy, Default)]
pub(crate) struct Threats {
    attacked: BitBoard,
    safe: BitBoard,
}

impl Threats {
    #[inline(always)]
    pub(crate) fn against_mover(position: &Position) -> Self {
        let (them, theirs, occupied) = (!position.mover, position.theirs, position.occupied());
        let pawns = theirs & position.pieces(Piece::Pawn);
        let mut attacked = get_king_moves(position.king(them)) | pawn_attacks(pawns, them);
        for from in theirs & position.pieces(Piece::Knight) {
            attacked |= get_knight_moves(from);
        }
        for from in theirs & position.diagonal_sliders() {
            attacked |= get_bishop_moves(from, occupied);
        }
        for from in theirs & position.straight_sliders() {
            attacked |= get_rook_moves(from, occupied);
        }
        Self { attacked, safe: !attacked }
    }

    #[inline(always)]
    pub(super) fn attacked(self) -> BitBoard {
        self.attacked
    }

    #[inline(always)]
    pub(super) fn safe(self) -> BitBoard {
        self.safe
    }

    /// Whether nothing can take the man that makes `mv`, not even through the square that it leaves.
    #[inline(always)]
    pub(crate) fn spare(self, mv: Move) -> bool {
        self.safe.has(mv.from()) & self.safe.has(mv.to())
    }

    /// A number below twice the squares', which differs by whether `square` is attacked.
    #[inline(always)]
    pub(crate) fn index(self, square: Square) -> usize {
        2 * square as usize + usize::from(self.attacked.has(square))
    }
}

/// The squares that pawns of `color` attack from `squares`.
#[inline(always)]
pub(super) fn pawn_attacks(squares: BitBoard, color: Color) -> BitBoard {
    let beside = (squares - File::A.bitboard()).0 >> 1 | (squares - File::H.bitboard()).0 << 1;
    BitBoard(if color == Color::White { beside << 8 } else { beside >> 8 })
}
