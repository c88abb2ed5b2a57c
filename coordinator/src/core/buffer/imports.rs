//! Parts of imported files, each of which counts once.

use pawl_proto::v1::{GamesKind, Scorer, StoredBatch, StoredImport};

use super::Buffer;
use super::summary::BatchSummary;
use crate::core::journal::Journal;
use crate::core::records::{Key, Table};

impl Buffer {
    pub(crate) fn import(&self, digest: &str) -> Option<&StoredImport> {
        self.imports.get(digest)
    }

    /// Archives `part` in place of what was imported under `digest` before. `worker` has scored it.
    pub(in crate::core) fn add_import(
        &mut self,
        digest: &str,
        part: &BatchSummary,
        worker: Option<&str>,
        journal: &mut Journal,
    ) {
        self.remove_imported_batch(digest, journal);
        self.counts.imported_games += part.games;
        self.counts.imported_positions += u64::from(part.positions);
        let origin = StoredBatch {
            kind: GamesKind::Import.into(),
            worker: worker.unwrap_or_default().to_owned(),
            ..StoredBatch::default()
        };
        let batch = self.archive(part, origin, journal);
        self.update_import(digest, journal, |import| {
            import.batch = Some(batch);
            import.scorer.take_if(|_| worker.is_none());
        });
    }

    pub(in crate::core) fn await_scores(
        &mut self,
        digest: &str,
        scorer: Scorer,
        journal: &mut Journal,
    ) {
        self.update_import(digest, journal, |import| import.scorer = Some(scorer));
    }

    /// Importing the file again then tries again.
    pub(in crate::core) fn give_up_scores(&mut self, digest: &str, journal: &mut Journal) {
        match self.import(digest).is_some_and(|known| known.batch.is_some()) {
            true => self.update_import(digest, journal, |import| import.scorer = None),
            false => self.forget_import(digest, journal),
        }
    }

    pub(in crate::core) fn forget_import(&mut self, digest: &str, journal: &mut Journal) {
        self.remove_imported_batch(digest, journal);
        self.imports.remove(digest);
        journal.delete(key(digest));
    }

    fn remove_imported_batch(&mut self, digest: &str, journal: &mut Journal) {
        if let Some(old) = self.imports.get_mut(digest).and_then(|known| known.batch.take()) {
            self.counts.imported_games -= u64::from(old.games);
            self.counts.imported_positions -= u64::from(old.positions);
            self.replay.remove(|batch| batch.number == old.number);
            journal.delete(Key::numbered(Table::Batch, old.number));
        }
    }

    fn update_import(
        &mut self,
        digest: &str,
        journal: &mut Journal,
        change: impl FnOnce(&mut StoredImport),
    ) {
        let new = || StoredImport { digest: digest.to_owned(), ..StoredImport::default() };
        let import = self.imports.entry(digest.to_owned()).or_insert_with(new);
        change(import);
        journal.put(key(digest), import);
    }
}

fn key(digest: &str) -> Key {
    Key { table: Table::Import, name: digest.to_owned() }
}
