//! The squares that the opponent of the side to move attacks. The history keeps moves from and to
//! such squares apart from others.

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
    pub(crate) fn against_stm(position: &Position) -> Self {
        let them = !position.stm;
        let theirs = position.theirs;
        let occupied = position.occupied();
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

    /// Whether nothing can take the piece that makes `mv`, not even through the square that it
    /// leaves.
    #[inline(always)]
    pub(crate) fn is_safe_move(self, mv: Move) -> bool {
        self.safe.has(mv.from()) & self.safe.has(mv.to())
    }

    /// An index below 128 for `square` and whether it is attacked.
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
