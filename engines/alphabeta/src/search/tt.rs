//! The transposition table (TT). An entry is one atomic word, so threads can share it without
//! locks. A key may be in either slot of its bucket.

use std::hint::select_unpredictable as select;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use aligned_vec::TryReserveError;
use pawl_simd::memory::{Slots, empty_slots};

use super::params;
use super::window::{Bound, Window};
use crate::position::Move;
use crate::score::Score;

const AGES: u8 = 32;

#[derive(Clone, Copy)]
pub(super) struct TtEntry {
    /// Keys can collide, so this need not be legal.
    pub(super) best_move: Option<Move>,
    pub(super) score: Score,
    pub(super) bound: Bound,
    pub(super) depth: i32,
    /// Whether the position has been on the PV.
    pub(super) was_pv: bool,
}

impl TtEntry {
    /// Whether the score and its bound allow a TT cutoff in `window`.
    pub(super) fn causes_cutoff(&self, window: Window) -> bool {
        (self.is_upper_bound() & (self.score <= window.alpha))
            | (self.is_lower_bound() & (self.score >= window.beta))
            | (self.bound == Bound::Exact)
    }

    /// `static_eval`, moved to within what this entry proves.
    #[inline(always)]
    pub(super) fn refine(&self, static_eval: Score) -> Score {
        let is_closer =
            select(self.score < static_eval, self.is_upper_bound(), self.is_lower_bound());
        select(is_closer, self.score, static_eval)
    }

    #[inline(always)]
    fn is_upper_bound(&self) -> bool {
        self.bound != Bound::Lower
    }

    #[inline(always)]
    fn is_lower_bound(&self) -> bool {
        self.bound != Bound::Upper
    }
}

/// From the lowest bit: key 16, move 16, score 16, depth 8, bound 2, PV 1, age 5. Zero is an empty
/// slot.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    fn is_for(self, key: u64) -> bool {
        self.0 as u16 == key as u16
    }

    fn move_code(self) -> u16 {
        (self.0 >> 16) as u16
    }

    fn score(self) -> i16 {
        (self.0 >> 32) as i16
    }

    fn depth(self) -> i32 {
        i32::from((self.0 >> 48) as u8)
    }

    fn bound(self) -> Option<Bound> {
        [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)]
            [(self.0 >> 56) as usize & 3]
    }

    fn was_pv(self) -> bool {
        (self.0 >> 58) & 1 != 0
    }

    fn age(self) -> u8 {
        (self.0 >> 59) as u8
    }
}

type Bucket = [AtomicU64; 2];

pub(crate) struct TranspositionTable {
    buckets: Slots<Bucket>,
    /// Counts searches, so that entries from earlier ones give way.
    age: u8,
}

impl TranspositionTable {
    pub(crate) fn new(bytes: usize) -> Result<Self, TryReserveError> {
        let count = (bytes / size_of::<Bucket>()).max(1);
        Ok(Self { buckets: empty_slots(count)?, age: 0 })
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    pub(crate) fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// How much the current search has written, going by a sample.
    pub(super) fn hashfull(&self) -> u32 {
        let sample =
            self.buckets.as_flattened().iter().take(1000).map(|slot| Packed(slot.load(Relaxed)));
        sample.filter(|packed| packed.0 != 0 && packed.age() == self.age).count() as u32
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        let count = self.buckets.len();
        &self.buckets[((u128::from(key) * count as u128) >> 64) as usize]
    }

    /// Starts loading the bucket for `key` into the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        let bucket = self.bucket(key).as_ptr();
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch has no effect that a program can see, and every x86-64 CPU has it.
        unsafe {
            std::arch::x86_64::_mm_prefetch(bucket.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = bucket;
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<TtEntry> {
        let [first, second] = load(self.bucket(key));
        let packed = select(first.is_for(key), first, second);
        if !packed.is_for(key) {
            return None;
        }
        Some(TtEntry {
            bound: packed.bound()?,
            best_move: Move::from_code(packed.move_code()),
            score: Score::from_tt(packed.score(), ply),
            depth: packed.depth(),
            was_pv: packed.was_pv(),
        })
    }

    /// Replaces the entry of the same position, or else the one that is worth less.
    #[inline(always)]
    pub(super) fn store(&self, key: u64, ply: usize, entry: TtEntry) {
        let bucket = self.bucket(key);
        let [first, second] = load(bucket);
        let takes_second =
            !first.is_for(key) & (second.is_for(key) | (self.worth(second) < self.worth(first)));
        let old = select(takes_second, second, first);
        let worth_keeping = old.is_for(key)
            & (old.age() == self.age)
            & (old.depth() >= entry.depth + params::tt_keep_depth_lead())
            & (entry.bound != Bound::Exact);
        if worth_keeping {
            return;
        }
        let known_move = if old.is_for(key) { old.move_code() } else { 0 };
        let packed = u64::from(key as u16)
            | u64::from(entry.best_move.map_or(known_move, Move::code)) << 16
            | u64::from(entry.score.to_tt(ply) as u16) << 32
            | u64::from(entry.depth as u8) << 48
            | (entry.bound as u64) << 56
            | u64::from(entry.was_pv) << 58
            | u64::from(self.age) << 59;
        bucket[usize::from(takes_second)].store(packed, Relaxed);
    }

    #[inline(always)]
    fn worth(&self, packed: Packed) -> i32 {
        let searches = self.age.wrapping_sub(packed.age()) % AGES;
        let worth = packed.depth() - params::tt_age_penalty() * i32::from(searches);
        select(packed.0 == 0, i32::MIN, worth)
    }
}

#[inline(always)]
fn load(bucket: &Bucket) -> [Packed; 2] {
    [Packed(bucket[0].load(Relaxed)), Packed(bucket[1].load(Relaxed))]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: i32) -> TtEntry {
        TtEntry { best_move: None, score: Score::DRAW, bound: Bound::Lower, depth, was_pv: false }
    }

    #[test]
    fn a_deep_entry_keeps_out_only_shallow_ones_of_its_own_position() {
        let tt = TranspositionTable::new(size_of::<Bucket>()).unwrap();
        let depth = |key| tt.probe(key, 0).map(|entry| entry.depth);
        tt.store(1, 0, entry(20));
        tt.store(2, 0, entry(15));
        tt.store(1, 0, entry(2));
        tt.store(3, 0, entry(1));
        assert_eq!([depth(1), depth(2), depth(3)], [Some(20), None, Some(1)]);
    }

    #[test]
    fn entries_of_earlier_searches_give_way() {
        let mut tt = TranspositionTable::new(size_of::<Bucket>()).unwrap();
        tt.store(1, 0, entry(20));
        (0..10).for_each(|_| tt.start_search());
        tt.store(2, 0, entry(2));
        tt.store(3, 0, entry(1));
        assert_eq!([1, 2, 3].map(|key| tt.probe(key, 0).is_some()), [false, true, true]);
    }
}
