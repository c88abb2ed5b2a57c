//! The random numbers that a position's hash is made of.

use cozy_chess::BitBoard;
use pawl_games::Rng;

use super::Man;

pub(super) const BLACK_TO_MOVE: u64 = Rng::new(0).next_u64();

static MEN: [u64; Man::NUM] = {
    let (mut keys, mut rng, mut index) = ([0; _], Rng::new(1), 0);
    while index < Man::NOBODY.index() {
        keys[index] = rng.next_u64();
        index += 1;
    }
    keys
};

#[inline(always)]
pub(super) fn of_man(man: Man) -> u64 {
    MEN[man.index()]
}

#[inline(always)]
pub(super) fn of_rights(rights: BitBoard) -> u64 {
    let product = u128::from(rights.0) * u128::from(const { Rng::new(2).next_u64() });
    product as u64 ^ (product >> u64::BITS) as u64
}
