//! Finding a position's legal moves, for a few men at a time.

use arrayvec::ArrayVec;
use cozy_chess::{
    BitBoard, Board, Piece, PieceMoves, Rank, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_pawn_quiets, get_rook_moves,
};
use pawl_games::chess::en_passant_square;

use super::threats::{Threats, pawn_attacks};

/// cozy-chess reports each of 16 men once, and two pawns again for en passant.
const MAX_MOVERS: usize = 18;

pub(super) struct Movers<'b> {
    board: &'b Board,
    /// The men whose moves have been found.
    generated: BitBoard,
    /// Each one's.
    pub(super) moves: ArrayVec<PieceMoves, MAX_MOVERS>,
}

impl<'b> Movers<'b> {
    #[inline(always)]
    pub(super) fn none_yet(board: &'b Board) -> Self {
        Self { board, generated: BitBoard::EMPTY, moves: ArrayVec::new() }
    }

    /// Adds those of `men` that it lacks.
    #[inline(always)]
    pub(super) fn generate(&mut self, men: BitBoard, threats: Threats) {
        let (board, us) = (self.board, self.board.side_to_move());
        let mut men = (men & board.colors(us)) - self.generated;
        self.generated |= men;
        if board.checkers().is_empty() {
            // The moves of men that are not pinned are quicker to find here, special ones aside.
            let (free, occupied) = (men - board.pinned(), board.occupied());
            self.add(Piece::Knight, free, get_knight_moves);
            self.add(Piece::Bishop, free, |from| get_bishop_moves(from, occupied));
            self.add(Piece::Rook, free, |from| get_rook_moves(from, occupied));
            self.add(Piece::Queen, free, |from| {
                get_bishop_moves(from, occupied) | get_rook_moves(from, occupied)
            });
            men -= free - board.pieces(Piece::Pawn) - board.pieces(Piece::King);
            if board.en_passant().is_none() {
                self.add(Piece::Pawn, free, |from| {
                    get_pawn_quiets(from, us, occupied) | get_pawn_attacks(from, us) & occupied
                });
                men -= free & board.pieces(Piece::Pawn);
            }
            let (safe, castling) = (threats.safe(), board.castle_rights(us));
            if safe.has(board.king(us)) && castling.short.is_none() && castling.long.is_none() {
                self.add(Piece::King, free, |from| get_king_moves(from) & safe);
                men -= board.pieces(Piece::King);
            }
        }
        if !men.is_empty() {
            board.generate_moves_for(men, |moves| {
                self.moves.push(moves);
                false
            });
        }
    }

    #[inline(always)]
    fn add(&mut self, piece: Piece, men: BitBoard, attacks: impl Fn(Square) -> BitBoard) {
        let ours = self.board.colors(self.board.side_to_move());
        for from in men & self.board.pieces(piece) {
            self.moves.push(PieceMoves { piece, from, to: attacks(from) - ours });
        }
    }
}

/// For each of the mover's pieces, the squares from which it gives check.
#[inline(always)]
pub(super) fn checking_squares(board: &Board) -> [BitBoard; Piece::NUM] {
    let (them, occupied) = (!board.side_to_move(), board.occupied());
    let king = board.king(them);
    let (diagonal, straight) = (get_bishop_moves(king, occupied), get_rook_moves(king, occupied));
    let (pawn, knight) = (get_pawn_attacks(king, them), get_knight_moves(king));
    [pawn, knight, diagonal, straight, diagonal | straight, BitBoard::EMPTY]
}

/// The mover's men that might capture or promote. Most pawns cannot, and the king, whose moves are
/// the dearest to find, seldom can.
#[inline(always)]
pub(super) fn possibly_noisy(board: &Board) -> BitBoard {
    let (us, pawns) = (board.side_to_move(), board.pieces(Piece::Pawn));
    let (king, enemies) = (board.king(us), board.colors(!us));
    let en_passant = en_passant_square(board);
    let targets = enemies | en_passant.map_or(BitBoard::EMPTY, Square::bitboard);
    let attackers = pawn_attacks(targets, !us);
    let idle_pawns = pawns - attackers - Rank::Seventh.relative_to(us).bitboard();
    let is_idle = get_king_moves(king).is_disjoint(enemies);
    !(idle_pawns | if is_idle { king.bitboard() } else { BitBoard::EMPTY })
}
