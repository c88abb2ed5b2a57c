//! The squares that the mover's opponent attacks. A move from or to one is another kind of move.

use cozy_chess::{
    BitBoard, Board, Color, File, Move, Piece, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_rook_moves,
};

/// The default knows nothing: no square counts as attacked, and none as safe.
#[derive(Clone, Copy, Default)]
pub(super) struct Threats {
    attacked: BitBoard,
    safe: BitBoard,
}

impl Threats {
    #[inline(always)]
    pub(super) fn against_mover(board: &Board) -> Self {
        let (them, occupied) = (!board.side_to_move(), board.occupied());
        let theirs = |piece| board.colored_pieces(them, piece);
        let mut attacked =
            get_king_moves(board.king(them)) | pawn_attacks(theirs(Piece::Pawn), them);
        for from in theirs(Piece::Knight) {
            attacked |= get_knight_moves(from);
        }
        for from in theirs(Piece::Bishop) | theirs(Piece::Queen) {
            attacked |= get_bishop_moves(from, occupied);
        }
        for from in theirs(Piece::Rook) | theirs(Piece::Queen) {
            attacked |= get_rook_moves(from, occupied);
        }
        Self { attacked, safe: !attacked }
    }

    #[inline(always)]
    pub(super) fn safe(self) -> BitBoard {
        self.safe
    }

    /// Whether nothing can take the man that makes `mv`, not even through the square that it leaves.
    #[inline(always)]
    pub(super) fn spare(self, mv: Move) -> bool {
        self.safe.has(mv.from) & self.safe.has(mv.to)
    }

    /// A number below twice the squares', which differs by whether `square` is attacked.
    #[inline(always)]
    pub(super) fn index(self, square: Square) -> usize {
        2 * square as usize + usize::from(self.attacked.has(square))
    }
}

/// The squares that pawns of `color` attack from `squares`.
#[inline(always)]
pub(super) fn pawn_attacks(squares: BitBoard, color: Color) -> BitBoard {
    let beside = (squares - File::A.bitboard()).0 >> 1 | (squares - File::H.bitboard()).0 << 1;
    BitBoard(if color == Color::White { beside << 8 } else { beside >> 8 })
}
