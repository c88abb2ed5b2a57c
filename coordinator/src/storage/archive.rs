//! The archive of batches: reading it, and pruning the oldest games beyond the disk limit.

use std::ops::Range;
use std::sync::Arc;

use pawl_proto::ids::QueueId;
use pawl_proto::v1::{ArchivedBatch, BatchRange, StoredBatch, StoredTestGames};
use prost::Message;

use super::Storage;
use super::database::run_key;
use crate::core::{Core, Key, Records, Table};
use crate::error::Error;

/// This keeps each pause of the actor short; the rest are pruned at the next upkeep.
const MAX_PRUNED_AT_ONCE: usize = 2000;

/// No file is deleted while one of these exists.
pub(crate) struct Pin {
    _shared: Arc<()>,
}

impl Storage {
    pub(crate) fn pin(&self) -> Pin {
        Pin { _shared: self.pins.clone() }
    }

    pub(crate) fn archive_bytes(&self) -> u64 {
        self.folder.archive_bytes
    }

    /// The batches of `run` with these numbers that are not pruned.
    pub(crate) fn batches(
        &self,
        run: &str,
        numbers: Range<u64>,
    ) -> Result<Vec<StoredBatch>, Error> {
        let key = |number| run_key(run, &Key::numbered(Table::Batch, number));
        self.decoded(key(numbers.start)..key(numbers.end))
    }

    /// Where the games of the jobs of `test` with these numbers went.
    pub(crate) fn test_games(
        &self,
        test: QueueId,
        numbers: Range<u64>,
    ) -> Result<Vec<StoredTestGames>, Error> {
        let key = |number| run_key("", &Key::test_games(test, number));
        self.decoded(key(numbers.start)..key(numbers.end))
    }

    fn decoded<M: Message + Default>(&self, keys: Range<String>) -> Result<Vec<M>, Error> {
        let values = self.database.range(keys)?;
        let records: Result<_, _> = values.iter().map(|value| M::decode(&**value)).collect();
        records.map_err(|error| self.database.failure(error))
    }

    /// [`Core::archived_batches`], on these records.
    pub(crate) fn archived_batches(
        &self,
        core: &Core,
        range: BatchRange,
        positions: u64,
    ) -> Result<Vec<ArchivedBatch>, Error> {
        let batches = core.archived_batches(&self.database.records(&core.run.id), range, positions);
        batches.map_err(|error| self.database.failure(error))
    }

    /// Gives up the space of the batch at `key`, whose record is about to be deleted, unless it is pruned.
    pub(super) fn release_batch(&mut self, key: &str) -> Result<(), Error> {
        let Some(value) = self.database.get(key)? else { return Ok(()) };
        let batch = StoredBatch::decode(&*value).map_err(|error| self.database.failure(error))?;
        self.folder.archive_bytes = self.folder.archive_bytes.saturating_sub(batch.bytes);
        Ok(())
    }

    /// Deletes the oldest batches until the archive fits `limit`, but none of `current` from `needed` on;
    /// and then every file that nothing names.
    pub(crate) fn prune(&mut self, limit: u64, current: &str, needed: u64) -> Result<(), Error> {
        if Arc::strong_count(&self.pins) > 1 {
            return Ok(());
        }
        let mut deletions = Vec::new();
        let earlier = self.folder.runs.iter().map(String::as_str).filter(|run| *run != current);
        for run in earlier.chain([current]) {
            let records = self.database.records(run);
            let mut oldest_first = records.newest_first::<StoredBatch>(Table::Batch).rev();
            while self.folder.archive_bytes > limit
                && deletions.len() < MAX_PRUNED_AT_ONCE
                && let Some(batch) = oldest_first.next()
            {
                let batch = batch.map_err(|error| self.database.failure(error))?;
                if run == current && batch.number >= needed {
                    break;
                }
                self.folder.archive_bytes = self.folder.archive_bytes.saturating_sub(batch.bytes);
                deletions.push((run_key(run, &Key::numbered(Table::Batch, batch.number)), None));
            }
        }
        if !deletions.is_empty() {
            self.write(deletions)?;
        }
        self.files.delete_unwanted();
        Ok(())
    }
}
