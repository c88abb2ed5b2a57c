//! The small records, in sled. Any error is final: after a failed write sled can return what was
//! never stored.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pawl_proto::v1::SnapshotRecord;

use super::writing::{sync_folder, with_descriptors};
use crate::core::{Damaged, Key, Records, Table};
use crate::error::Error;

const CACHE_BYTES: u64 = 16 << 20;

/// The key of the record that lists the runs.
pub(super) const FOLDER_KEY: &str = "folder";
const QUEUE_PREFIX: &str = "tests/";

/// A key, and its new value unless it is deleted.
pub(super) type Write = (String, Option<Vec<u8>>);

pub(super) struct Database {
    path: PathBuf,
    tree: sled::Db,
    /// sled's `flush` does not sync its log, so it is synced through this handle.
    log: File,
    synced_blobs: BTreeSet<PathBuf>,
}

impl Database {
    /// The caller holds the folder's lock.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        remove_unfinished_snapshots(path)?;
        let config =
            sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        let tree = config.open().map_err(|error| sled_failure(path, error))?;
        let log =
            File::options().write(true).open(path.join("db")).map_err(Error::unwritable(path))?;
        for folder in path.ancestors().take(2) {
            sync_folder(folder).map_err(Error::unwritable(path))?;
        }
        Ok(Self { path: path.to_owned(), tree, log, synced_blobs: BTreeSet::new() })
    }

    /// Opens a copy, in the empty folder `copy`, of the database at `path`.
    pub(super) fn open_copy(path: &Path, copy: &Path) -> Result<Self, Error> {
        for file in files_under(path).map_err(|error| failure(path, error))? {
            let target = copy.join(file.strip_prefix(path).expect("it is under that path"));
            fs::create_dir_all(target.parent().unwrap_or(copy))
                .and_then(|()| fs::copy(&file, target))
                .map_err(Error::unwritable(copy))?;
        }
        Self::open(copy).map_err(|error| match error {
            Error::Database { reason, .. } => failure(path, reason),
            other => other,
        })
    }

    pub(super) fn get(&self, key: &str) -> Result<Option<Vec<u8>>, Error> {
        let value = self.tree.get(key).map_err(|error| self.failure(error))?;
        Ok(value.map(|bytes| bytes.to_vec()))
    }

    pub(super) fn range(&self, keys: Range<String>) -> Result<Vec<sled::IVec>, Error> {
        let values: Result<_, _> = self.tree.range(keys).values().collect();
        values.map_err(|error| self.failure(error))
    }

    /// Every key with its value.
    pub(super) fn each(&self) -> impl Iterator<Item = Result<(String, sled::IVec), Error>> {
        self.tree.iter().map(|found| {
            let (key, value) = found.map_err(|error| self.failure(error))?;
            Ok((String::from_utf8_lossy(&key).into_owned(), value))
        })
    }

    pub(super) fn all(&self) -> Result<Vec<SnapshotRecord>, Error> {
        let record =
            |(key, value): (String, sled::IVec)| SnapshotRecord { key, value: value.to_vec() };
        self.each().map(|found| found.map(record)).collect()
    }

    pub(super) fn records(&self, run: &str) -> impl Records + use<> {
        RunRecords { tree: self.tree.clone(), run: run.to_owned() }
    }

    /// Makes all the writes or none, and returns once they are on disk.
    pub(super) fn write(&mut self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let mut batch = sled::Batch::default();
        for (key, value) in writes {
            match value {
                Some(value) => batch.insert(key.as_str(), value),
                None => batch.remove(key.as_str()),
            }
        }
        let written = self.tree.apply_batch(batch).and_then(|()| self.tree.flush());
        written.map_err(|error| sled_failure(&self.path, error))?;
        with_descriptors(|| self.sync()).map_err(Error::unwritable(&self.path))
    }

    /// sled puts a large page in a file of its own, and never syncs that.
    fn sync(&mut self) -> io::Result<()> {
        let folder = self.path.join("blobs");
        let blobs = BTreeSet::from_iter(files_under(&folder)?);
        for blob in blobs.difference(&self.synced_blobs) {
            match File::options().write(true).open(blob) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                file => file?.sync_all()?,
            }
            sync_folder(&folder)?;
        }
        self.synced_blobs = blobs;
        self.log.sync_data()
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
    fn bytes_newest_first(
        &self,
        table: Table,
    ) -> impl DoubleEndedIterator<Item = Result<Vec<u8>, Damaged>> {
        let values = self.tree.scan_prefix(prefix(&self.run, table)).values().rev();
        values.map(|value| {
            value.map(|bytes| bytes.to_vec()).map_err(|e| Damaged::Storage(e.to_string()))
        })
    }
}

pub(super) fn run_key(run: &str, key: &Key) -> String {
    prefix(run, key.table) + &key.name
}

/// The table of a key that [`run_key`] made.
pub(super) fn table_of(key: &str) -> Option<Table> {
    let name = key.split('/').nth(if key.starts_with(QUEUE_PREFIX) { 1 } else { 2 })?;
    Table::ALL.into_iter().find(|table| table.name() == name)
}

pub(super) fn prefix(run: &str, table: Table) -> String {
    match table.is_of_the_queue() {
        true => format!("{QUEUE_PREFIX}{}/", table.name()),
        false => format!("run/{run}/{}/", table.name()),
    }
}

fn failure(path: &Path, reason: impl ToString) -> Error {
    Error::Database { path: path.to_owned(), reason: reason.to_string() }
}

fn sled_failure(path: &Path, error: sled::Error) -> Error {
    match error {
        sled::Error::Io(cause) => Error::unwritable(path)(cause),
        other => failure(path, other),
    }
}

fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            files.extend(files_under(&entry.path())?);
        } else {
            files.push(entry.path());
        }
    }
    Ok(files)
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
