//! The folder's files: the immutable ones, which are named by their hashes, and those derived from the records.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime};
use std::{fs, io};

use parking_lot::{Mutex, MutexGuard};
use pawl_proto::v1::Status;
use pawl_proto::{DataFolder, FileId, FolderError, is_out_of_descriptors};

use super::ledger::{Damage, Ledger};
use super::writing::{Care, with_descriptors, write};
use crate::error::Error;

#[derive(Clone)]
pub(crate) struct Files {
    pub(crate) folder: DataFolder,
    scratch: PathBuf,
    ledger: Arc<Mutex<Ledger>>,
}

/// Keeps a file that no record names yet. Drop it on the actor's thread, once the core has heard of
/// the file: nothing is deleted before that event's records are written.
pub(crate) struct Hold {
    id: FileId,
    files: Files,
}

impl Hold {
    pub(crate) fn id(&self) -> String {
        self.id.to_string()
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.files.ledger().remove_hold(self.id);
    }
}

impl Files {
    /// The caller holds the folder's lock, so whatever is in `tmp/` was abandoned.
    pub(super) fn open(folder: DataFolder) -> Result<Self, Error> {
        let scratch = folder.path().join("tmp");
        let emptied = match fs::remove_dir_all(&scratch) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => fs::create_dir(&scratch),
        };
        emptied.map_err(Error::unwritable(folder.path()))?;
        Ok(Self { folder, scratch, ledger: Arc::default() })
    }

    /// Stores an immutable file, and returns once it is on disk.
    pub(crate) fn put(&self, bytes: &[u8]) -> Result<Hold, Error> {
        let id = FileId::of(bytes);
        self.ledger().add_hold(id);
        let hold = Hold { id, files: self.clone() };
        write(&self.folder.file_path(id), bytes, Care::Durable, &self.scratch)?;
        self.ledger().damage.remove(&id);
        Ok(hold)
    }

    /// The same for a file that a later request is to name. Gives its id.
    pub(crate) fn upload(&self, bytes: &[u8]) -> Result<String, Error> {
        let hold = self.put(bytes)?;
        self.ledger().add_upload(hold.id, Instant::now());
        Ok(hold.id())
    }

    /// Restarts an upload's timeout.
    pub(crate) fn renew_upload(&self, id: &str) {
        if let Ok(id) = id.parse() {
            self.ledger().add_upload(id, Instant::now());
        }
    }

    /// Notes that the request for which a file was uploaded is answered.
    pub(crate) fn end_upload(&self, id: &str) {
        if let Ok(id) = id.parse() {
            self.ledger().remove_upload(id);
        }
    }

    pub(crate) fn is_named(&self, id: &str) -> bool {
        id.parse().is_ok_and(|id| self.ledger().is_named(id))
    }

    /// Reads an immutable file. One that a record names and that is missing or damaged is noted.
    pub(crate) fn read(&self, id: &str) -> Result<Vec<u8>, FolderError> {
        let read = with_descriptors(|| match self.folder.read_file(id) {
            Err(FolderError::Unreadable { cause, .. }) if is_out_of_descriptors(&cause) => {
                Err(cause)
            }
            read => Ok(read),
        });
        let unreadable = |cause| FolderError::Unreadable { path: self.folder.path().into(), cause };
        let read = read.map_err(unreadable)?;
        if let Ok(id) = id.parse() {
            match &read {
                Ok(_) => drop(self.ledger().damage.remove(&id)),
                Err(error) => self.note_damage(id, error.to_string()),
            }
        }
        read
    }

    fn note_damage(&self, id: FileId, what: String) {
        let modified = self.modified(id);
        let mut ledger = self.ledger();
        if ledger.is_named(id) {
            ledger.damage.insert(id, Damage { what, modified });
        }
    }

    pub(crate) fn is_damaged(&self, id: &str) -> bool {
        id.parse().is_ok_and(|id| self.ledger().damage.contains_key(&id))
    }

    /// How many files are known to be missing or damaged, and what is wrong with up to `most` of them,
    /// starting with those that are `vital`.
    pub(crate) fn damage(&self, vital: &[&str], most: usize) -> (usize, Vec<(String, String)>) {
        let ledger = self.ledger();
        let vital: Vec<FileId> = vital.iter().filter_map(|id| id.parse().ok()).collect();
        let others = ledger.damage.keys().filter(|id| !vital.contains(id));
        let describe = |id| Some((FileId::to_string(id), ledger.damage.get(id)?.what.clone()));
        (ledger.damage.len(), vital.iter().chain(others).filter_map(describe).take(most).collect())
    }

    /// Reads again the damaged files that have changed, as when they are copied from a backup.
    pub(crate) fn look_at_damage_again(&self) {
        let known: Vec<_> =
            self.ledger().damage.iter().map(|(&id, damage)| (id, damage.modified)).collect();
        for (id, modified) in known {
            if self.modified(id) != modified {
                self.read(&id.to_string()).ok();
            }
        }
    }

    pub(crate) fn publish(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        write(path, bytes, Care::Derived, &self.scratch)
    }

    pub(crate) fn publish_status(&self, status: &Status) -> Result<(), Error> {
        let json = serde_json::to_vec(status).expect("a status is plain data");
        self.publish(&self.folder.status_path(), &json)
    }

    pub(super) fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Deletes the files that nothing keeps any more.
    pub(super) fn delete_unwanted(&self) {
        // The lock is held throughout, so that none of them is stored again in the meantime.
        let mut ledger = self.ledger();
        ledger.take_unwanted(Instant::now()).into_iter().for_each(|id| self.delete(id));
    }

    /// A file that cannot be removed only wastes its space.
    pub(super) fn delete(&self, id: FileId) {
        fs::remove_file(self.folder.file_path(id)).ok();
    }

    /// The immutable files that are there.
    pub(super) fn on_disk(&self) -> BTreeSet<FileId> {
        let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
        let files = entries(self.folder.path().join("files")).flat_map(|sub| entries(sub.path()));
        files.filter_map(|file| file.file_name().to_str()?.parse().ok()).collect()
    }

    pub(super) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock()
    }

    fn modified(&self, id: FileId) -> Option<SystemTime> {
        self.folder.file_path(id).metadata().and_then(|found| found.modified()).ok()
    }
}
