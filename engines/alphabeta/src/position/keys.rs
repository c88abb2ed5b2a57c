//! The random numbers that a position's hash is made of.

use cozy_chess::{BitBoard, Color, Piece, Square};
use pawl_games::Rng;

use super::{Occupant, PlacedPiece};

pub(super) const BLACK_TO_MOVE: u64 = Rng::new(0).next_u64();

/// Four hashes of 16 bits, each of some of the pieces. The kings count in all but the pawns'.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PartialKeys(u64);

impl PartialKeys {
    const PAWNS: u32 = 0;
    const NON_PAWNS: [u32; Color::NUM] = [16, 32];
    const MINORS: u32 = 48;

    /// The parts of `key` that a piece of this kind counts in.
    const fn of(color: Color, piece: Piece, key: u64) -> Self {
        let non_pawn = 0xffff << Self::NON_PAWNS[color as usize];
        Self(
            key & match piece {
                Piece::Pawn => 0xffff << Self::PAWNS,
                Piece::Rook | Piece::Queen => non_pawn,
                Piece::Knight | Piece::Bishop | Piece::King => non_pawn | 0xffff << Self::MINORS,
            },
        )
    }

    #[inline(always)]
    pub(crate) fn pawns(self) -> usize {
        self.part(Self::PAWNS)
    }

    #[inline(always)]
    pub(crate) fn non_pawns(self, color: Color) -> usize {
        self.part(Self::NON_PAWNS[color as usize])
    }

    #[inline(always)]
    pub(crate) fn minors(self) -> usize {
        self.part(Self::MINORS)
    }

    #[inline(always)]
    fn part(self, shift: u32) -> usize {
        usize::from((self.0 >> shift) as u16)
    }
}

/// The Zobrist hashes of some pieces.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Keys {
    pub(super) whole: u64,
    pub(super) partial: PartialKeys,
}

impl Keys {
    /// Adds a piece, or removes it.
    #[inline(always)]
    pub(super) fn toggle(&mut self, piece: PlacedPiece) {
        let keys = PIECES[piece.index() % PIECES.len()];
        self.whole ^= keys.whole;
        self.partial.0 ^= keys.partial.0;
    }
}

static PIECES: [Keys; PlacedPiece::NUM.next_power_of_two()] = {
    let mut keys = [Keys { whole: 0, partial: PartialKeys(0) }; _];
    let mut rng = Rng::new(1);
    let mut number = 0;
    while number < Color::NUM * Piece::NUM * Square::NUM {
        let color = Color::ALL[number / Square::NUM % Color::NUM];
        let piece = Piece::ALL[number / Square::NUM / Color::NUM];
        let index = Occupant::new(color, piece).on(Square::ALL[number % Square::NUM]).index();
        let whole = rng.next_u64();
        keys[index] = Keys { whole, partial: PartialKeys::of(color, piece, whole) };
        number += 1;
    }
    keys
};

/// Halfmove clocks are told apart in steps of eight plies, but the first two steps count as one.
#[inline(always)]
pub(super) fn of_clock(halfmove_clock: u8) -> u64 {
    u64::from(halfmove_clock.saturating_sub(8) / 8).wrapping_mul(const { Rng::new(3).next_u64() })
}

#[inline(always)]
pub(super) fn of_rights(rights: BitBoard) -> u64 {
    let product = u128::from(rights.0) * u128::from(const { Rng::new(2).next_u64() });
    product as u64 ^ (product >> u64::BITS) as u64
}
