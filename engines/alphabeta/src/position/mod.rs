//! The board as the search keeps it. It knows what stands on each square, makes a move almost
//! without a branch, and leaves pins to the nodes that generate moves. The tests hold it to
//! cozy-chess, which the rest of Pawl uses.

mod generator;
mod keys;
mod moves;
mod play;
#[cfg(test)]
mod tests;
mod threats;

use cozy_chess::{
    BitBoard, Board, Color, Piece, Rank, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_rook_moves,
};
use pawl_games::chess::{en_passant_square, is_insufficient_material};
use pawl_nnue::Pieces;

pub(crate) use generator::{Generator, forward};
use keys::{Keys, PartialKeys};
pub(crate) use moves::{Move, Occupant, PlacedPiece};
pub(crate) use threats::{Threats, pawn_attacks};

const BACK_RANKS: BitBoard = BitBoard(Rank::First.bitboard().0 | Rank::Eighth.bitboard().0);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Position {
    /// By [`Occupant::piece`]. The entries for an empty square stay empty.
    pieces: [BitBoard; Occupant::PIECES],
    /// The pieces of the side to move.
    ours: BitBoard,
    theirs: BitBoard,
    checkers: BitBoard,
    /// The rooks that may castle, and the square on which a pawn may be taken en passant.
    rights: BitBoard,
    /// The hashes of the pieces. The whole one also has the side to move.
    keys: Keys,
    squares: [Occupant; Square::NUM],
    stm: Color,
    halfmove_clock: u8,
}

impl From<&Board> for Position {
    fn from(board: &Board) -> Self {
        let stm = board.side_to_move();
        let mut position = Self {
            pieces: [BitBoard::EMPTY; _],
            ours: BitBoard::EMPTY,
            theirs: BitBoard::EMPTY,
            checkers: board.checkers(),
            rights: BitBoard::EMPTY,
            keys: Keys {
                whole: if stm == Color::White { 0 } else { keys::BLACK_TO_MOVE },
                ..Keys::default()
            },
            squares: [Occupant::EMPTY; _],
            stm,
            halfmove_clock: board.halfmove_clock(),
        };
        for color in Color::ALL {
            for piece in Piece::ALL {
                for square in board.colored_pieces(color, piece) {
                    position.toggle(color, piece, square);
                }
            }
            let rights = board.castle_rights(color);
            for file in [rights.short, rights.long].into_iter().flatten() {
                position.rights |= Square::new(file, Rank::First.relative_to(color)).bitboard();
            }
        }
        if let Some(square) = en_passant_square(board) {
            position.offer_en_passant(square);
        }
        position
    }
}

impl Pieces for Position {
    #[inline(always)]
    fn squares(&self, owner: Color, piece: Piece) -> BitBoard {
        self.colors(owner) & self.pieces(piece)
    }

    #[inline(always)]
    fn king(&self, owner: Color) -> Square {
        self.king(owner)
    }

    #[inline(always)]
    fn count(&self) -> u32 {
        self.occupied().len()
    }

    #[inline(always)]
    fn side_to_move(&self) -> Color {
        self.stm
    }
}

impl Position {
    #[inline(always)]
    pub(crate) fn stm(&self) -> Color {
        self.stm
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, piece: Piece) -> BitBoard {
        self.pieces[piece as usize]
    }

    /// The pieces of the side to move.
    #[inline(always)]
    pub(crate) fn ours(&self) -> BitBoard {
        self.ours
    }

    #[inline(always)]
    pub(crate) fn colors(&self, color: Color) -> BitBoard {
        if color == self.stm { self.ours } else { self.theirs }
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> BitBoard {
        self.ours | self.theirs
    }

    #[inline(always)]
    pub(crate) fn king(&self, color: Color) -> Square {
        let king = self.colors(color) & self.pieces(Piece::King);
        Square::index(king.0.trailing_zeros() as usize % Square::NUM)
    }

    #[inline(always)]
    pub(crate) fn on(&self, square: Square) -> Occupant {
        self.squares[square as usize]
    }

    #[inline(always)]
    pub(crate) fn is_check(&self) -> bool {
        !self.checkers.is_empty()
    }

    #[inline(always)]
    pub(crate) fn halfmove_clock(&self) -> u8 {
        self.halfmove_clock
    }

    /// Equal for positions that count as repeated.
    #[inline(always)]
    pub(crate) fn key(&self) -> u64 {
        self.keys.whole ^ keys::of_rights(self.rights)
    }

    /// The key in the TT. It also has the rough halfmove clock, on which scores depend.
    #[inline(always)]
    pub(crate) fn tt_key(&self) -> u64 {
        self.key() ^ keys::of_clock(self.halfmove_clock)
    }

    #[inline(always)]
    pub(crate) fn partial_keys(&self) -> PartialKeys {
        self.keys.partial
    }

    pub(crate) fn may_castle(&self) -> bool {
        !self.rights.is_disjoint(BACK_RANKS)
    }

    /// Where the side to move can take en passant.
    #[inline(always)]
    pub(crate) fn en_passant(&self) -> BitBoard {
        self.rights - BACK_RANKS
    }

    #[inline(always)]
    pub(crate) fn has_insufficient_material(&self) -> bool {
        let others = self.occupied() ^ self.pieces(Piece::King);
        is_insufficient_material(others, self.pieces(Piece::Knight), self.pieces(Piece::Bishop))
    }

    /// The piece that makes `mv`, on its destination.
    #[inline(always)]
    pub(crate) fn arrival(&self, mv: Move) -> PlacedPiece {
        self.on(mv.from()).on(mv.to())
    }

    #[inline(always)]
    pub(crate) fn is_castling(&self, mv: Move) -> bool {
        self.ours.has(mv.to())
    }

    #[inline(always)]
    fn is_en_passant(&self, mv: Move) -> bool {
        self.en_passant().has(mv.to()) && self.pieces(Piece::Pawn).has(mv.from())
    }

    /// The piece that `mv` takes, unless it castles.
    #[inline(always)]
    pub(crate) fn victim(&self, mv: Move) -> Occupant {
        if self.is_en_passant(mv) {
            std::hint::cold_path();
            return Occupant::new(!self.stm, Piece::Pawn);
        }
        self.on(mv.to())
    }

    /// Whether `mv` changes the material: a capture or a promotion.
    #[inline(always)]
    pub(crate) fn is_noisy(&self, mv: Move) -> bool {
        self.is_en_passant(mv) || (self.theirs.has(mv.to()) | mv.promotes())
    }

    /// The pawns, knights and kings of both sides that attack `target`.
    #[inline(always)]
    pub(crate) fn leapers_at(&self, target: Square) -> BitBoard {
        let pawns = get_pawn_attacks(target, self.stm) & self.theirs
            | get_pawn_attacks(target, !self.stm) & self.ours;
        pawns & self.pieces(Piece::Pawn)
            | get_knight_moves(target) & self.pieces(Piece::Knight)
            | get_king_moves(target) & self.pieces(Piece::King)
    }

    /// The bishops, rooks and queens of both sides that attack `target` past the `occupied` squares.
    #[inline(always)]
    pub(crate) fn sliders_at(&self, target: Square, occupied: BitBoard) -> BitBoard {
        get_bishop_moves(target, occupied) & self.diagonal_sliders()
            | get_rook_moves(target, occupied) & self.straight_sliders()
    }

    /// The opponent's pieces that attack `target` if only the `occupied` squares hold pieces.
    #[inline(always)]
    fn enemies_at(&self, target: Square, occupied: BitBoard) -> BitBoard {
        (self.leapers_at(target) | self.sliders_at(target, occupied)) & self.theirs & occupied
    }

    #[inline(always)]
    fn diagonal_sliders(&self) -> BitBoard {
        self.pieces(Piece::Bishop) | self.pieces(Piece::Queen)
    }

    #[inline(always)]
    fn straight_sliders(&self) -> BitBoard {
        self.pieces(Piece::Rook) | self.pieces(Piece::Queen)
    }

    /// For each kind of piece, the squares from which the side to move gives check with it.
    #[inline(always)]
    pub(crate) fn checking_squares(&self) -> [BitBoard; Occupant::PIECES] {
        let king = self.king(!self.stm);
        let occupied = self.occupied();
        let diagonal = get_bishop_moves(king, occupied);
        let straight = get_rook_moves(king, occupied);
        let pawn = get_pawn_attacks(king, !self.stm);
        let knight = get_knight_moves(king);
        let none = BitBoard::EMPTY;
        [pawn, knight, diagonal, straight, diagonal | straight, none, none, none]
    }
}
