//! The counters that the history tables are made of.

use super::params::HISTORY_MAX;

/// A running average that stays within [`HISTORY_MAX`]: the fuller it is, the less a bonus adds
/// (history gravity).
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Counter(i16);

impl Counter {
    #[inline(always)]
    pub(super) fn get(self) -> i32 {
        self.0.into()
    }

    /// The size of `bonus` must not exceed [`HISTORY_MAX`].
    #[inline(always)]
    pub(super) fn add(&mut self, bonus: i32) {
        self.0 += (bonus - self.get() * bonus.abs() / HISTORY_MAX) as i16;
    }
}

/// Counters in rows and columns.
pub(super) type Grid<const ROWS: usize, const COLUMNS: usize> = Box<[[Counter; COLUMNS]; ROWS]>;

pub(super) fn grid<const ROWS: usize, const COLUMNS: usize>() -> Grid<ROWS, COLUMNS> {
    vec![[Counter::default(); COLUMNS]; ROWS].try_into().expect("it has that many rows")
}
