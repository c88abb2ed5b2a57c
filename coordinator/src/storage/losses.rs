//! Finding out, when a folder is opened, what it has lost and what it has too much of.

use std::fs::{self, File};
use std::io::{Seek, Write};

use pawl_proto::v1::{StoredFolder, StoredRun};
use pawl_proto::{DataFolder, counted};
use tracing::warn;

use super::Storage;
use super::names::files_named_at;
use crate::Error;

const LAST_WRITE: &str = "last-write";
const UNCLAIMED: &str = "unclaimed";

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

impl Storage {
    /// Counts the names of all files, notes those that are missing, and clears away those without one.
    pub(super) fn take_stock(&mut self) -> Result<(), Error> {
        for record in self.database.each() {
            let (key, value) = record?;
            let named = files_named_at(&key, &value).map_err(|why| self.database.failure(why))?;
            named.into_iter().for_each(|id| self.files.ledger().add_name(id));
        }
        let mut unnamed = self.files.on_disk();
        let missing: Vec<_> =
            self.files.ledger().named().filter(|id| !unnamed.remove(id)).collect();
        for id in missing {
            self.files.read(&id.to_string()).ok();
        }

        // After a loss of records these may be the only copies of nets and games.
        let folder = &self.files.folder;
        if self.folder.deletes_unnamed_files && folder.status_path().exists() {
            unnamed.into_iter().for_each(|id| self.files.delete(id));
        } else if !unnamed.is_empty() {
            let aside = folder.path().join(UNCLAIMED);
            fs::create_dir_all(&aside).map_err(Error::unwritable(&aside))?;
            for &id in &unnamed {
                fs::rename(folder.file_path(id), aside.join(id.to_string()))
                    .map_err(Error::unwritable(&aside))?;
            }
            warn!(
                "No record names {}, which can now be found in {}; delete that folder if you miss nothing",
                counted(unnamed.len() as u64, "file"),
                aside.display()
            );
        }
        self.folder.deletes_unnamed_files = true;
        Ok(())
    }
}
