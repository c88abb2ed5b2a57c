//! The replay buffer: an index of the newest batches that are trained on. Their games are in files.

use std::collections::VecDeque;

use pawl_proto::v1::{self, BatchRange, GamesKind, StoredBatch, StoredRun};

use crate::core::records::{Damaged, Records, Table};
use crate::core::workers::Workers;

pub(crate) struct Replay {
    batches: VecDeque<StoredBatch>,
    size: v1::Buffer,
}

impl Replay {
    /// Reads no more of the archive than fits, so a larger capacity brings older games back.
    pub(crate) fn restore(
        records: &impl Records,
        workers: &Workers,
        capacity: u64,
    ) -> Result<Self, Damaged> {
        let size = v1::Buffer { capacity, ..v1::Buffer::default() };
        let mut buffer = Self { batches: VecDeque::new(), size };
        for batch in records.newest_first::<StoredBatch>(Table::Batch) {
            let batch = batch?;
            if is_trained_on(batch.kind()) && !workers.has_dropped(&batch) {
                buffer.count(&batch);
                buffer.batches.push_front(batch);
            }
            if buffer.size.positions > capacity {
                break;
            }
        }
        buffer.evict();
        Ok(buffer)
    }

    pub(super) fn push(&mut self, batch: StoredBatch) {
        self.count(&batch);
        self.batches.push_back(batch);
        self.evict();
    }

    /// Takes out the `unwanted` batches, and says how many positions they had.
    pub(in crate::core) fn remove(&mut self, unwanted: impl Fn(&StoredBatch) -> bool) -> u64 {
        let before = self.size.positions;
        self.size.positions = 0;
        self.size.holdout = 0;
        for batch in std::mem::take(&mut self.batches) {
            if !unwanted(&batch) {
                self.push(batch);
            }
        }
        before - self.size.positions
    }

    pub(crate) fn size(&self) -> v1::Buffer {
        self.size
    }

    pub(crate) fn oldest(&self) -> Option<u64> {
        self.batches.front().map(|batch| batch.number)
    }

    /// Imported batches from before `range` count too: no new champion makes them stale.
    pub(crate) fn within(&self, range: BatchRange) -> impl Iterator<Item = &StoredBatch> {
        self.batches.iter().filter(move |batch| {
            batch.number < range.end
                && (batch.number >= range.first || batch.kind() == GamesKind::Import)
        })
    }

    pub(crate) fn files(&self, range: BatchRange) -> Vec<String> {
        self.within(range).map(|batch| batch.file.clone()).collect()
    }

    fn count(&mut self, batch: &StoredBatch) {
        self.size.positions += u64::from(batch.positions);
        self.size.holdout += u64::from(batch.holdout);
    }

    /// The newest batch stays, however large.
    fn evict(&mut self) {
        while self.size.positions > self.size.capacity
            && self.batches.len() > 1
            && let Some(oldest) = self.batches.pop_front()
        {
            self.size.positions -= u64::from(oldest.positions);
            self.size.holdout -= u64::from(oldest.holdout);
        }
    }
}

/// The files of the buffer that a run with these `records` has, oldest first.
pub(crate) fn buffered_files(
    records: &impl Records,
    capacity: u64,
) -> Result<Vec<String>, Damaged> {
    let buffer =
        Replay::restore(records, &Workers::restore(&StoredRun::default(), records)?, capacity)?;
    Ok(buffer.batches.into_iter().map(|batch| batch.file).collect())
}

/// The batches of a run with these `records`, oldest first, but for those that were dropped.
pub(crate) fn undropped_batches(records: &impl Records) -> Result<Vec<StoredBatch>, Damaged> {
    let workers = Workers::restore(&StoredRun::default(), records)?;
    let mut batches = records.last(Table::Batch, usize::MAX)?;
    batches.retain(|batch| !workers.has_dropped(batch));
    Ok(batches)
}

/// Whether games of this kind are trained on. A candidate that has won selection plays as well as the
/// champion, and no later match uses verification's openings, so those games are as good as self-play.
pub(super) fn is_trained_on(kind: GamesKind) -> bool {
    matches!(kind, GamesKind::SelfPlay | GamesKind::Verification | GamesKind::Import)
}
