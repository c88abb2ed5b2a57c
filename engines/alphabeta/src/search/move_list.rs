//! Moves that are taken best first. Most nodes take only a few, so they are never sorted.

use arrayvec::ArrayVec;

use crate::position::Move;

const MOVE_BITS: u32 = 15;
/// Keys are compared this many at a time.
const LANES: usize = 16;
/// More than any position with 16 pieces a side has, with room for the padding.
const MAX_MOVES: usize = 320 + LANES;

pub(super) struct MoveList {
    /// Each key packs a score above a move, so keys order by score. No two are equal.
    keys: ArrayVec<i32, MAX_MOVES>,
    /// The key that was taken last.
    taken: i32,
}

impl MoveList {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { keys: ArrayVec::new(), taken: i32::MAX }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.taken = i32::MAX;
    }

    /// The size of `score` must be below 2¹⁶.
    #[inline(always)]
    pub(super) fn add(&mut self, mv: Move, score: i32) {
        self.keys.push(score << MOVE_BITS | i32::from(mv.code()));
    }

    /// Pads the list to whole vectors. It is called after the last move is added.
    #[inline(always)]
    pub(super) fn close(&mut self) {
        self.keys.try_extend_from_slice(&[i32::MIN; LANES - 1]).expect("there is room for it");
    }

    /// Drops the moves that are not `wanted`.
    #[inline(always)]
    pub(super) fn retain(&mut self, wanted: impl Fn(Move) -> bool) {
        for key in &mut self.keys {
            if !move_of(*key).is_some_and(&wanted) {
                *key = i32::MIN;
            }
        }
    }

    /// The best move that has not been taken.
    #[inline(always)]
    pub(super) fn take(&mut self) -> Option<Move> {
        self.taken = self.best_below(self.taken);
        move_of(self.taken)
    }

    #[inline(always)]
    fn best_below(&self, limit: i32) -> i32 {
        let mut best = [i32::MIN; LANES];
        for keys in self.keys.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                best[lane] = best[lane].max(if keys[lane] < limit { keys[lane] } else { i32::MIN });
            }
        }
        best.into_iter().fold(i32::MIN, i32::max)
    }
}

/// The padding decodes to no move.
#[inline(always)]
fn move_of(key: i32) -> Option<Move> {
    Move::from_code(key as u16 & ((1 << MOVE_BITS) - 1))
}
