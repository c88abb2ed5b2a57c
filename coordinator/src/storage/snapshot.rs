//! All of a folder's records at one moment, and the files that they name.

use std::collections::BTreeSet;
use std::path::Path;

use pawl_proto::v1::{SnapshotRecord, StoredBatch, StoredFolder, StoredRun};
use pawl_proto::{DataFolder, FileId, FolderError};
use prost::Message;

use super::database::{Database, FOLDER_KEY, prefix, table_of};
use super::lock::Lock;
use super::losses::check_nothing_is_lost;
use super::marks::format_of;
use super::names::files_named_at;
use super::secrets::check_secrets;
use crate::core::{Damaged, Records, Table, buffered_files, undropped_batches};
use crate::error::Error;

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
    /// Reads a folder that no coordinator holds, and locks it until this is dropped. sled writes when
    /// it opens, and this disk may be full, so a copy of the database in `scratch` is read.
    pub fn of_stopped(folder: &DataFolder, scratch: &Path) -> Result<Self, Error> {
        if format_of(folder)?.is_none() {
            return Err(FolderError::NoRun(folder.path().to_owned()).into());
        }
        let lock = Lock::take(folder)?;
        let copy = tempfile::tempdir_in(scratch).map_err(Error::unwritable(scratch))?;
        let records = Database::open_copy(&folder.path().join("db"), copy.path())?.all()?;
        let snapshot = Self { records, _lock: Some(lock) };
        check_nothing_is_lost(folder, &snapshot.folder(), &snapshot.runs().collect::<Vec<_>>())?;
        if snapshot.records.is_empty() {
            return Err(FolderError::NoRun(folder.path().to_owned()).into());
        }
        Ok(snapshot)
    }

    /// What is wrong with the files of `folder` that it names, and with the secrets. `progress` hears
    /// of each file.
    pub fn damage_in(&self, folder: &DataFolder, mut progress: impl FnMut()) -> Vec<FolderError> {
        let files = self.files().into_iter().inspect(|_| progress());
        let damage = files.filter_map(|id| folder.read_file(&id.to_string()).err());
        damage.chain(check_secrets(folder).err()).collect()
    }

    /// Whether it is of the same folder as `earlier`, and no older.
    pub(super) fn follows(&self, earlier: &Self) -> bool {
        let now = self.folder();
        let then = earlier.folder();
        earlier.records.is_empty() || (now.id == then.id && now.writes >= then.writes)
    }

    fn folder(&self) -> StoredFolder {
        let record = self.records.iter().find(|record| record.key == FOLDER_KEY);
        record.and_then(|record| StoredFolder::decode(&*record.value).ok()).unwrap_or_default()
    }

    fn runs(&self) -> impl Iterator<Item = StoredRun> {
        let states =
            self.records.iter().filter(|record| table_of(&record.key) == Some(Table::State));
        states.filter_map(|record| StoredRun::decode(&*record.value).ok())
    }

    /// The current run's batches that are neither pruned nor dropped, oldest first.
    pub fn archive(&self) -> Result<Vec<StoredBatch>, Error> {
        undropped_batches(self).map_err(unreadable)
    }

    /// The files of those that a replay buffer of `capacity` holds.
    pub fn buffer(&self, capacity: u64) -> Result<Vec<String>, Error> {
        buffered_files(self, capacity).map_err(unreadable)
    }

    /// The nets, checkpoints, books and batches that the records name.
    pub fn files(&self) -> BTreeSet<FileId> {
        let named = |record: &SnapshotRecord| files_named_at(&record.key, &record.value).ok();
        self.records.iter().filter_map(named).flatten().collect()
    }
}

/// These are the records of the current run.
impl Records for Snapshot {
    fn bytes_newest_first(
        &self,
        table: Table,
    ) -> impl DoubleEndedIterator<Item = Result<Vec<u8>, Damaged>> {
        let prefix = prefix(&self.folder().current_run, table);
        let records =
            self.records.iter().rev().filter(move |record| record.key.starts_with(&prefix));
        records.map(|record| Ok(record.value.clone()))
    }
}

fn unreadable(damage: Damaged) -> Error {
    let reason = damage.to_string();
    Error::Database { path: "the data folder".into(), reason }
}
