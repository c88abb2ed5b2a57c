//! The small records, in sled. Any error is final: after a failed write sled can return what was
//! never stored.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::files::sync_folder;
use crate::Error;
use crate::core::{Damaged, Key, Records, Table};

const CACHE_BYTES: u64 = 64 << 20;
/// The key that holds the id of the run in progress.
const CURRENT_RUN: &str = "current";

pub(super) struct Database {
    path: PathBuf,
    tree: sled::Db,
    /// sled's `flush` does not sync its log, so it is synced through this handle.
    log: File,
}

impl Database {
    /// The caller holds the folder's lock.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        remove_unfinished_snapshots(path)?;
        let config =
            sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        let tree = config.open().map_err(|error| failure(path, error))?;
        let log =
            File::options().write(true).open(path.join("db")).map_err(Error::unwritable(path))?;
        for folder in path.ancestors().take(2) {
            sync_folder(folder).map_err(Error::unwritable(path))?;
        }
        Ok(Self { path: path.to_owned(), tree, log })
    }

    pub(super) fn current_run(&self) -> Result<Option<String>, Error> {
        let id = self.tree.get(CURRENT_RUN).map_err(|error| self.failure(error))?;
        Ok(id.map(|id| String::from_utf8_lossy(&id).into_owned()))
    }

    pub(super) fn records(&self, run: &str) -> impl Records + use<> {
        RunRecords { tree: self.tree.clone(), run: run.to_owned() }
    }

    /// Makes all the writes or none, and returns once they are on disk.
    pub(super) fn write(
        &self,
        run: &str,
        writes: BTreeMap<Key, Option<Vec<u8>>>,
    ) -> Result<(), Error> {
        let mut batch = sled::Batch::default();
        batch.insert(CURRENT_RUN, run);
        for (key, value) in writes {
            let key = prefix(run, key.table) + &key.name;
            match value {
                Some(value) => batch.insert(key.as_str(), value),
                None => batch.remove(key.as_str()),
            }
        }
        let written = self.tree.apply_batch(batch).and_then(|()| self.tree.flush());
        written.map_err(|error| self.failure(error))?;
        self.log.sync_data().map_err(|error| self.failure(error))
    }

    pub(super) fn failure(&self, reason: impl ToString) -> Error {
        failure(&self.path, reason)
    }
}

struct RunRecords {
    tree: sled::Db,
    run: String,
}

impl Records for RunRecords {
    fn bytes_newest_first(&self, table: Table) -> impl Iterator<Item = Result<Vec<u8>, Damaged>> {
        let values = self.tree.scan_prefix(prefix(&self.run, table)).values().rev();
        values.map(|value| value.map(|bytes| bytes.to_vec()).map_err(|e| Damaged(e.to_string())))
    }
}

fn prefix(run: &str, table: Table) -> String {
    format!("run/{run}/{}/", table.name())
}

fn failure(path: &Path, reason: impl ToString) -> Error {
    Error::Database { path: path.to_owned(), reason: reason.to_string() }
}

/// sled leaves one if it is killed while opening, and then calls the database corrupt.
fn remove_unfinished_snapshots(path: &Path) -> Result<(), Error> {
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "generating") {
            fs::remove_file(entry.path()).map_err(Error::unwritable(path))?;
        }
    }
    Ok(())
}
