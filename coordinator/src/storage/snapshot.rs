//! All of a folder's records at one moment, and the files that they name.

use std::collections::BTreeSet;
use std::path::Path;

use pawl_proto::v1::{SnapshotRecord, StoredBatch, StoredGeneration, StoredRun};
use pawl_proto::{DataFolder, FileId, FolderError};
use prost::Message;

use super::database::{Database, table_of};
use super::{Lock, check_format};
use crate::Error;
use crate::core::Table;

/// All of a folder's records at one moment.
pub struct Snapshot {
    pub(crate) records: Vec<SnapshotRecord>,
    _lock: Option<Lock>,
}

/// The records that a live coordinator has sent.
impl From<Vec<SnapshotRecord>> for Snapshot {
    fn from(records: Vec<SnapshotRecord>) -> Self {
        Self { records, _lock: None }
    }
}

impl Snapshot {
    /// Of a folder that no coordinator holds; none can until this is dropped. sled writes when it
    /// opens, and this disk may be full, so a copy of the database in `scratch` is read.
    pub fn of_stopped(folder: &DataFolder, scratch: &Path) -> Result<Self, Error> {
        if !check_format(folder.path())? {
            return Err(FolderError::NoRun(folder.path().to_owned()).into());
        }
        let lock = Lock::take(folder)?;
        let copy = tempfile::tempdir_in(scratch).map_err(Error::unwritable(scratch))?;
        let records = Database::open_copy(&folder.path().join("db"), copy.path())?.all()?;
        if records.is_empty() {
            return Err(FolderError::NoRun(folder.path().to_owned()).into());
        }
        Ok(Self { records, _lock: Some(lock) })
    }

    /// Whether it has each run of `earlier`, and has got at least as far in it.
    pub(super) fn follows(&self, earlier: &Self) -> bool {
        let runs: Vec<StoredRun> = self.runs().collect();
        earlier
            .runs()
            .all(|old| runs.iter().any(|run| run.id == old.id && run.serial >= old.serial))
    }

    fn runs(&self) -> impl Iterator<Item = StoredRun> {
        let states =
            self.records.iter().filter(|record| table_of(&record.key) == Some(Table::State));
        states.filter_map(|record| StoredRun::decode(&*record.value).ok())
    }

    /// The nets, checkpoints and batches that the records name.
    pub fn files(&self) -> BTreeSet<FileId> {
        let named = |SnapshotRecord { key, value }: &SnapshotRecord| -> Option<Vec<String>> {
            Some(match table_of(key)? {
                Table::State => {
                    let run = StoredRun::decode(&**value).ok()?;
                    let nets = run.start.into_iter().chain(run.candidate.and_then(|c| c.net));
                    nets.map(|net| net.id).chain(run.checkpoints.into_values()).collect()
                }
                Table::Generation => vec![StoredGeneration::decode(&**value).ok()?.net?],
                Table::Batch => vec![StoredBatch::decode(&**value).ok()?.file],
                Table::Match | Table::Job | Table::Event | Table::Measurement | Table::Worker => {
                    return None;
                }
            })
        };
        self.records.iter().filter_map(named).flatten().filter_map(|id| id.parse().ok()).collect()
    }
}
