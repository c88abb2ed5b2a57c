//! Moves and men as small numbers, which are quick to compare and to index tables with.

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

/// What stands on a square: twice a piece's number plus its colour's, or the next number for nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Occupant(u8);

impl Occupant {
    pub(crate) const NUM: usize = Color::NUM * Piece::NUM + 1;
    /// The size of a table by [`Occupant::piece`].
    pub(crate) const PIECES: usize = 8;
    pub(crate) const NOTHING: Self = Self(Self::NUM as u8 - 1);

    #[inline(always)]
    pub(crate) const fn new(color: Color, piece: Piece) -> Self {
        Self(2 * piece as u8 + color as u8)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// The piece's number. Nothing has the one after the king's.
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
    pub(crate) const fn on(self, square: Square) -> Man {
        Man(self.0 as u16 * Square::NUM as u16 + square as u16)
    }
}

/// An occupant on a square. In a table of them, zeros for nothing spare its readers a branch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Man(u16);

impl Man {
    pub(crate) const NUM: usize = Occupant::NUM * Square::NUM;
    /// Those from this one on are nothing.
    pub(crate) const NOBODY: Self = Occupant::NOTHING.on(Square::A1);

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl Default for Man {
    fn default() -> Self {
        Self::NOBODY
    }
}

/// Both number a piece on a square in the same way.
impl From<Man> for PieceSquare {
    #[inline(always)]
    fn from(man: Man) -> Self {
        Self(man.0)
    }
}
