//! All of a folder's records at one moment, and the files that they name.

use std::collections::BTreeSet;
use std::path::Path;

use pawl_proto::v1::{SnapshotRecord, StoredBatch, StoredFolder, StoredGeneration, StoredRun};
use pawl_proto::{DataFolder, FileId, FolderError};
use prost::Message;

use super::database::{Database, table_of};
use super::{FOLDER_KEY, Lock, check_format, check_nothing_is_lost};
use crate::Error;
use crate::core::Table;
use crate::keyring::check_secrets;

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
        let snapshot = Self { records, _lock: Some(lock) };
        check_nothing_is_lost(folder, &snapshot.runs().collect::<Vec<_>>())?;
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
        let (now, then) = (self.folder(), earlier.folder());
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
