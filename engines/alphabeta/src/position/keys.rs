//! The random numbers that a position's hash is made of.

use cozy_chess::BitBoard;
use pawl_games::Rng;

use super::PlacedPiece;

pub(super) const BLACK_TO_MOVE: u64 = Rng::new(0).next_u64();

static PIECES: [u64; PlacedPiece::NUM] = {
    let mut keys = [0; _];
    let mut rng = Rng::new(1);
    let mut index = 0;
    while index < PlacedPiece::NONE.index() {
        keys[index] = rng.next_u64();
        index += 1;
    }
    keys
};

#[inline(always)]
pub(super) fn of_piece(piece: PlacedPiece) -> u64 {
    PIECES[piece.index()]
}

#[inline(always)]
pub(super) fn of_rights(rights: BitBoard) -> u64 {
    let product = u128::from(rights.0) * u128::from(const { Rng::new(2).next_u64() });
    product as u64 ^ (product >> u64::BITS) as u64
}
