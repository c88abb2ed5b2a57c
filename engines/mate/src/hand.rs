//! Pieces in hand, by which one proof serves many positions.

use std::array::from_fn;

/// How many pieces of each of up to eight kinds are held. A game without drops has only the empty one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Hand(pub [u8; 8]);

impl Hand {
    /// Whether it has at least as many of every kind.
    pub(crate) fn covers(self, other: Self) -> bool {
        // No count reaches 128, so a byte's top bit survives exactly if nothing is borrowed from it.
        const TOPS: u64 = u64::from_ne_bytes([0x80; 8]);
        ((self.bits() | TOPS) - other.bits()) & TOPS == TOPS
    }

    pub(crate) fn bits(self) -> u64 {
        u64::from_le_bytes(self.0)
    }

    pub(crate) fn with(self, other: Self, each: impl Fn(u8, u8) -> u8) -> Self {
        Self(from_fn(|kind| each(self.0[kind], other.0[kind])))
    }

    /// What must be held before a move that turns `before` into `after`, to hold this after it.
    pub(crate) fn undoing(self, before: Self, after: Self) -> Self {
        Self(from_fn(|kind| (self.0[kind] + before.0[kind]).saturating_sub(after.0[kind])))
    }

    /// With the counts of `actual` for the kinds that `stm_hand` lacks: a verdict that depends on
    /// the side to move having no such piece to drop holds only while that stays so.
    pub(crate) fn pinned(self, actual: Self, stm_hand: Self) -> Self {
        Self(from_fn(|kind| if stm_hand.0[kind] == 0 { actual.0[kind] } else { self.0[kind] }))
    }
}
