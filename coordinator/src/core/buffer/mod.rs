//! The run's data: the archive's counts, the replay buffer, and the parts of files that were imported.

mod imports;
mod replay;
mod summary;

use std::collections::BTreeMap;

use pawl_proto::v1::{StoredBatch, StoredImport, StoredRun};

use self::replay::is_trained_on;
pub(crate) use self::replay::{Replay, buffered_files, undropped_batches};
pub(crate) use self::summary::BatchSummary;
use super::journal::Journal;
use super::records::{Damaged, Key, Records, Table};
use super::workers::Workers;

pub(crate) struct Buffer {
    pub(crate) replay: Replay,
    counts: Counts,
    /// By their digests.
    imports: BTreeMap<String, StoredImport>,
}

#[derive(Clone, Copy)]
pub(crate) struct Counts {
    /// The batches that have been archived, which is the number of the next.
    pub(crate) batches: u64,
    /// The run's own games that are trained on, and their positions.
    pub(crate) games: u64,
    pub(crate) positions: u64,
    pub(crate) imported_games: u64,
    pub(crate) imported_positions: u64,
    /// Every position that has entered the replay buffer, imported ones too.
    pub(crate) intake: u64,
}

impl Buffer {
    pub(super) fn restore(
        run: &StoredRun,
        records: &impl Records,
        workers: &Workers,
        capacity: u64,
    ) -> Result<Self, Damaged> {
        let imports = records.newest_first::<StoredImport>(Table::Import);
        let imports = imports.map(|import| import.map(|import| (import.digest.clone(), import)));
        Ok(Self {
            replay: Replay::restore(records, workers, capacity)?,
            counts: Counts {
                batches: run.batches,
                games: run.games,
                positions: run.positions,
                imported_games: run.imported_games,
                imported_positions: run.imported_positions,
                intake: run.intake,
            },
            imports: imports.collect::<Result<_, _>>()?,
        })
    }

    pub(super) fn save(&self, run: &mut StoredRun) {
        run.batches = self.counts.batches;
        run.games = self.counts.games;
        run.positions = self.counts.positions;
        run.imported_games = self.counts.imported_games;
        run.imported_positions = self.counts.imported_positions;
        run.intake = self.counts.intake;
    }

    pub(crate) fn counts(&self) -> Counts {
        self.counts
    }

    /// The number of the oldest batch that training may still read.
    pub(crate) fn oldest_needed_batch(&self) -> u64 {
        self.replay.oldest().unwrap_or(self.counts.batches)
    }

    /// Archives games that the run has played. `origin` says where they are from.
    pub(super) fn add_games(
        &mut self,
        summary: &BatchSummary,
        origin: StoredBatch,
        journal: &mut Journal,
    ) {
        if is_trained_on(self.archive(summary, origin, journal).kind()) {
            self.counts.games += summary.games;
            self.counts.positions += u64::from(summary.positions);
        }
    }

    fn archive(
        &mut self,
        summary: &BatchSummary,
        origin: StoredBatch,
        journal: &mut Journal,
    ) -> StoredBatch {
        let (file, bytes) = summary.file.clone().unwrap_or_default();
        let batch = StoredBatch {
            number: self.counts.batches,
            file,
            bytes,
            positions: summary.positions,
            holdout: summary.holdout,
            games: summary.games as u32,
            ..origin
        };
        self.counts.batches += 1;
        journal.count_archived(bytes);
        journal.put(Key::numbered(Table::Batch, batch.number), &batch);
        if is_trained_on(batch.kind()) {
            self.counts.intake += u64::from(batch.positions);
            self.replay.push(batch.clone());
        }
        batch
    }
}
