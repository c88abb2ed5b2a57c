//! Moves and pieces as small numbers, which are quick to compare and to index tables with.

use std::num::NonZeroU16;

use cozy_chess::{Color, Piece, Square};
use pawl_games::chess::pack_move;
use pawl_nnue::PieceSquare;

/// A move in the code of [`pack_move`]. Castling is the king taking its own rook.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Move(NonZeroU16);

impl Move {
    /// The two squares must differ.
    #[inline(always)]
    pub(crate) fn new(from: Square, to: Square) -> Self {
        Self(NonZeroU16::new(from as u16 | (to as u16) << 6).unwrap_or(NonZeroU16::MAX))
    }

    #[inline(always)]
    pub(crate) fn promoting(self, piece: Piece) -> Self {
        Self(self.0 | (piece as u16) << 12)
    }

    #[inline(always)]
    pub(crate) fn from_code(code: u16) -> Option<Self> {
        NonZeroU16::new(code).map(Self)
    }

    #[inline(always)]
    pub(crate) fn code(self) -> u16 {
        self.0.get()
    }

    #[inline(always)]
    pub(crate) fn from(self) -> Square {
        Square::index(usize::from(self.code()) % Square::NUM)
    }

    #[inline(always)]
    pub(crate) fn to(self) -> Square {
        Square::index(usize::from(self.code() >> 6) % Square::NUM)
    }

    #[inline(always)]
    pub(crate) fn promotes(self) -> bool {
        self.code() >> 12 != 0
    }

    #[inline(always)]
    pub(crate) fn promotion(self) -> Option<Piece> {
        let number = usize::from(self.code() >> 12);
        (number > 0).then(|| Piece::index(number.min(Piece::King as usize)))
    }

    pub(crate) fn pack(mv: cozy_chess::Move) -> Self {
        Self::from_code(pack_move(mv)).expect("no move has the code 0")
    }

    pub(crate) fn unpack(self) -> cozy_chess::Move {
        cozy_chess::Move { from: self.from(), to: self.to(), promotion: self.promotion() }
    }
}

/// What stands on a square: twice a piece's number plus its colour's, or the next number if it is
/// empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Occupant(u8);

impl Occupant {
    pub(crate) const NUM: usize = Color::NUM * Piece::NUM + 1;
    /// The size of a table by [`Occupant::piece`].
    pub(crate) const PIECES: usize = 8;
    pub(crate) const EMPTY: Self = Self(Self::NUM as u8 - 1);

    #[inline(always)]
    pub(crate) const fn new(color: Color, piece: Piece) -> Self {
        Self(2 * piece as u8 + color as u8)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// The piece's number. An empty square has the number after the king's.
    #[inline(always)]
    pub(crate) fn piece(self) -> usize {
        self.index() / 2 % Self::PIECES
    }

    #[inline(always)]
    pub(crate) fn is(self, piece: Piece) -> bool {
        self.piece() == piece as usize
    }

    /// What this becomes by making `mv`. A pawn's number is 0, and so is that of no promotion.
    #[inline(always)]
    pub(crate) fn after(self, mv: Move) -> Self {
        Self(self.0 + 2 * (mv.code() >> 12) as u8)
    }

    #[inline(always)]
    pub(crate) const fn on(self, square: Square) -> PlacedPiece {
        PlacedPiece(self.0 as u16 * Square::NUM as u16 + square as u16)
    }
}

/// An occupant on a square. Tables of these hold zeros for empty squares, which saves a branch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PlacedPiece(u16);

impl PlacedPiece {
    pub(crate) const NUM: usize = Occupant::NUM * Square::NUM;
    /// No piece. This and all higher numbers stand for empty squares.
    pub(crate) const NONE: Self = Occupant::EMPTY.on(Square::A1);

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl Default for PlacedPiece {
    fn default() -> Self {
        Self::NONE
    }
}

/// Both number a piece on a square in the same way.
impl From<PlacedPiece> for PieceSquare {
    #[inline(always)]
    fn from(piece: PlacedPiece) -> Self {
        Self(piece.0)
    }
}
