//! The transposition table (TT). An entry is one atomic word, so threads can share it without
//! locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use aligned_vec::{AVec, RuntimeAlign, TryReserveError};

use super::params::TT_KEEP_DEPTH_LEAD;
use super::window::{Bound, Window};
use crate::position::Move;
use crate::score::Score;

const AGES: u8 = 64;
const HUGE_PAGE_BYTES: usize = 2 << 20;

#[derive(Clone, Copy)]
pub(super) struct TtEntry {
    /// Keys can collide, so this need not be legal.
    pub(super) best_move: Option<Move>,
    pub(super) score: Score,
    pub(super) bound: Bound,
    pub(super) depth: i32,
}

impl TtEntry {
    /// Whether the score and its bound allow a TT cutoff in `window`.
    pub(super) fn causes_cutoff(&self, window: Window) -> bool {
        match self.bound {
            Bound::Upper => self.score <= window.alpha,
            Bound::Lower => self.score >= window.beta,
            Bound::Exact => true,
        }
    }

    /// `static_eval`, moved to within what this entry proves.
    pub(super) fn refine(&self, static_eval: Score) -> Score {
        match self.bound {
            Bound::Upper => static_eval.min(self.score),
            Bound::Lower => static_eval.max(self.score),
            Bound::Exact => self.score,
        }
    }
}

/// From the lowest bit: key 16, move 16, score 16, depth 8, bound 2, age 6. Zero is an empty slot.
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

    fn age(self) -> u8 {
        (self.0 >> 58) as u8
    }
}

pub(crate) struct TranspositionTable {
    /// They start on a huge page, if they fill one.
    slots: AVec<AtomicU64, RuntimeAlign>,
    /// Counts searches, so that entries from earlier ones give way.
    age: u8,
}

impl TranspositionTable {
    pub(crate) fn new(bytes: usize) -> Result<Self, TryReserveError> {
        let count = (bytes / size_of::<AtomicU64>()).max(1);
        let is_huge = bytes >= HUGE_PAGE_BYTES;
        let mut slots = AVec::new(if is_huge { HUGE_PAGE_BYTES } else { align_of::<AtomicU64>() });
        slots.try_reserve_exact(count)?;
        #[cfg(target_os = "linux")]
        if is_huge {
            ask_for_huge_pages(&mut slots);
        }
        for _ in 0..count {
            slots.push(AtomicU64::new(0));
        }
        Ok(Self { slots, age: 0 })
    }

    pub(crate) fn clear(&mut self) {
        self.slots.fill_with(AtomicU64::default);
        self.age = 0;
    }

    pub(crate) fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// How much the current search has written, going by a sample.
    pub(super) fn hashfull(&self) -> u32 {
        let sample = self.slots.iter().take(1000).map(|slot| Packed(slot.load(Relaxed)));
        sample.filter(|packed| packed.0 != 0 && packed.age() == self.age).count() as u32
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        let count = self.slots.len();
        &self.slots[((u128::from(key) * count as u128) >> 64) as usize]
    }

    /// Starts loading the slot for `key` into the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        let slot = self.slot(key).as_ptr();
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch has no effect that a program can see, and every x86-64 CPU has it.
        unsafe {
            std::arch::x86_64::_mm_prefetch(slot.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = slot;
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<TtEntry> {
        let packed = Packed(self.slot(key).load(Relaxed));
        if !packed.is_for(key) {
            return None;
        }
        Some(TtEntry {
            bound: packed.bound()?,
            best_move: Move::from_code(packed.move_code()),
            score: Score::from_tt(packed.score(), ply),
            depth: packed.depth(),
        })
    }

    #[inline(always)]
    pub(super) fn store(&self, key: u64, ply: usize, entry: TtEntry) {
        let slot = self.slot(key);
        let old = Packed(slot.load(Relaxed));
        let worth_keeping = old.age() == self.age
            && old.depth() >= entry.depth + TT_KEEP_DEPTH_LEAD
            && entry.bound != Bound::Exact;
        if worth_keeping {
            return;
        }
        let known_move = if old.is_for(key) { old.move_code() } else { 0 };
        let packed = u64::from(key as u16)
            | u64::from(entry.best_move.map_or(known_move, Move::code)) << 16
            | u64::from(entry.score.to_tt(ply) as u16) << 32
            | u64::from(entry.depth as u8) << 48
            | (entry.bound as u64) << 56
            | u64::from(self.age) << 58;
        slot.store(packed, Relaxed);
    }
}

/// Probes land anywhere, so with small pages most of them also miss the TLB. The advice must come
/// before the memory is first written.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(slots: &mut AVec<AtomicU64, RuntimeAlign>) {
    let bytes = slots.capacity() * size_of::<AtomicU64>();
    // SAFETY: the range is the vector's allocation, and this advice changes none of its contents.
    unsafe { libc::madvise(slots.as_mut_ptr().cast(), bytes, libc::MADV_HUGEPAGE) };
}
