//! The replay buffer: an index of the newest batches of self-play. Their games are in files.

use std::collections::VecDeque;

use pawl_proto::v1::{self, BatchRange, StoredBatch};

use super::{Damaged, Records, Table};

pub(super) struct Buffer {
    batches: VecDeque<StoredBatch>,
    size: v1::Buffer,
}

impl Buffer {
    /// Reads no more of the archive than fits, so a larger capacity brings older games back.
    pub(super) fn restore(records: &impl Records, capacity: u64) -> Result<Self, Damaged> {
        let size = v1::Buffer { capacity, ..v1::Buffer::default() };
        let mut buffer = Self { batches: VecDeque::new(), size };
        for batch in records.newest_first::<StoredBatch>(Table::Batch) {
            let batch = batch?;
            buffer.count(&batch);
            buffer.batches.push_front(batch);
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

    pub(super) fn size(&self) -> v1::Buffer {
        self.size
    }

    /// The numbers of the batches that it holds. The next batch gets the end of the range.
    pub(super) fn range(&self) -> BatchRange {
        BatchRange {
            first: self.batches.front().map_or(0, |batch| batch.number),
            end: self.batches.back().map_or(0, |batch| batch.number + 1),
        }
    }

    pub(super) fn within(&self, range: BatchRange) -> impl Iterator<Item = &StoredBatch> {
        self.batches.iter().filter(move |batch| (range.first..range.end).contains(&batch.number))
    }

    fn count(&mut self, batch: &StoredBatch) {
        self.size.positions += u64::from(batch.positions);
        self.size.holdout += u64::from(batch.holdout);
    }

    /// The newest batch always stays, since it carries the numbering.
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
