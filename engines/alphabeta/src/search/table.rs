//! The transposition table. An entry is one atomic word, so threads can share it without locks.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::node::Window;
use crate::Score;
use crate::position::Move;

/// An entry for the same position from this search survives one that is this much shallower.
const KEEP_DEPTH_LEAD: i32 = 4;
const AGES: u8 = 64;
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Keys can collide, so this need not be legal.
    pub(super) best_move: Option<Move>,
    pub(super) score: Score,
    pub(super) bound: Bound,
    pub(super) depth: i32,
}

impl Entry {
    /// Whether the score answers the question that `window` asks.
    pub(super) fn settles(&self, window: Window) -> bool {
        match self.bound {
            Bound::Upper => self.score <= window.alpha,
            Bound::Lower => self.score >= window.beta,
            Bound::Exact => true,
        }
    }

    /// `evaluation`, moved to within what this entry proves.
    pub(super) fn refine(&self, evaluation: Score) -> Score {
        match self.bound {
            Bound::Upper => evaluation.min(self.score),
            Bound::Lower => evaluation.max(self.score),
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

pub(crate) struct Table {
    /// Padding up to `first`, then the slots.
    memory: Vec<AtomicU64>,
    first: usize,
    /// Counts searches, so that entries from earlier ones give way.
    age: u8,
}

impl Table {
    pub(crate) fn new(bytes: usize) -> Result<Self, TryReserveError> {
        let count = (bytes / size_of::<AtomicU64>()).max(1);
        let spare =
            if bytes >= HUGE_PAGE_BYTES { HUGE_PAGE_BYTES / size_of::<AtomicU64>() } else { 0 };
        let mut memory = Vec::<AtomicU64>::new();
        memory.try_reserve_exact(count + spare)?;
        let first = memory.as_ptr().align_offset(HUGE_PAGE_BYTES).min(spare);
        #[cfg(target_os = "linux")]
        if spare > 0 {
            ask_for_huge_pages(&mut memory.spare_capacity_mut()[first..]);
        }
        memory.resize_with(first + count, AtomicU64::default);
        Ok(Self { memory, first, age: 0 })
    }

    pub(crate) fn clear(&mut self) {
        self.memory[self.first..].fill_with(AtomicU64::default);
        self.age = 0;
    }

    pub(crate) fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// How much the current search has written, going by a sample.
    pub(super) fn permille_in_use(&self) -> u32 {
        let sample =
            self.memory[self.first..].iter().take(1000).map(|slot| Packed(slot.load(Relaxed)));
        sample.filter(|packed| packed.0 != 0 && packed.age() == self.age).count() as u32
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        let count = self.memory.len() - self.first;
        &self.memory[self.first + ((u128::from(key) * count as u128) >> 64) as usize]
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
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let packed = Packed(self.slot(key).load(Relaxed));
        if !packed.is_for(key) {
            return None;
        }
        Some(Entry {
            bound: packed.bound()?,
            best_move: Move::from_code(packed.move_code()),
            score: Score::from_table(packed.score(), ply),
            depth: packed.depth(),
        })
    }

    #[inline(always)]
    pub(super) fn store(&self, key: u64, ply: usize, entry: Entry) {
        let slot = self.slot(key);
        let old = Packed(slot.load(Relaxed));
        let worth_keeping = old.age() == self.age
            && old.depth() >= entry.depth + KEEP_DEPTH_LEAD
            && entry.bound != Bound::Exact;
        if worth_keeping {
            return;
        }
        let known_move = if old.is_for(key) { old.move_code() } else { 0 };
        let packed = u64::from(key as u16)
            | u64::from(entry.best_move.map_or(known_move, Move::code)) << 16
            | u64::from(entry.score.to_table(ply) as u16) << 32
            | u64::from(entry.depth as u8) << 48
            | (entry.bound as u64) << 56
            | u64::from(self.age) << 58;
        slot.store(packed, Relaxed);
    }
}

/// Probes land anywhere, so with small pages most of them also miss the cache of addresses.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    // SAFETY: the range is `memory`, and this advice changes none of its contents.
    unsafe { libc::madvise(memory.as_mut_ptr().cast(), size_of_val(memory), libc::MADV_HUGEPAGE) };
}
