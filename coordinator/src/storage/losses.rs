//! Detecting, when a folder is opened, that its database has lost acknowledged writes.

use std::fs::{self, File};
use std::io::{Seek, Write};

use pawl_proto::DataFolder;
use pawl_proto::v1::{StoredFolder, StoredRun};

use crate::error::Error;

const LAST_WRITE: &str = "last-write";

/// A copy, outside the database, of how many writes that has made.
pub(super) struct WriteCount(File);

impl WriteCount {
    pub(super) fn open(folder: &DataFolder) -> Result<Self, Error> {
        let path = folder.path().join(LAST_WRITE);
        let file = File::options().create(true).truncate(false).write(true).open(&path);
        file.map(Self).map_err(Error::unwritable(&path))
    }

    /// It need not be synced, nor even written: a count that is behind proves nothing, and harms nothing.
    pub(super) fn set(&mut self, writes: u64) {
        let line = format!("{writes:020}\n");
        self.0.rewind().and_then(|()| self.0.write_all(line.as_bytes())).ok();
    }
}

/// sled takes damage in its log for the log's end, and opens without a word. But the status and the
/// count of writes are written only after the records are on disk, so neither may be ahead of them.
/// Deleting the status accepts the loss.
pub(super) fn check_nothing_is_lost(
    folder: &DataFolder,
    stored: &StoredFolder,
    runs: &[StoredRun],
) -> Result<(), Error> {
    let path = folder.path().to_owned();
    if let Ok(status) = folder.read_status() {
        let kept = runs.iter().find(|run| run.id == status.run).map(|run| run.games);
        if kept.is_none_or(|kept| kept < status.games) {
            return Err(Error::Rewound { path, kept: kept.unwrap_or(0), had: status.games });
        }
    }
    let count = fs::read_to_string(path.join(LAST_WRITE)).unwrap_or_default();
    match count.trim().parse() {
        Ok(had) if had > stored.writes && folder.status_path().exists() => {
            Err(Error::LostWrites { path, kept: stored.writes, had })
        }
        _ => Ok(()),
    }
}
