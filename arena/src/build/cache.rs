//! The folder of clones and built programs. Each has a folder there, with a mark that says when it
//! was last used.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::step::BuildError;

const LOCK: &str = "lock";
/// Only a folder that has this file is ever deleted.
const MARK: &str = "last-used-by-pawl";
const LOCK_INTERVAL: Duration = Duration::from_millis(100);

/// The folder, while no other process uses it.
pub(super) struct Cache {
    folder: PathBuf,
    _lock: File,
}

/// The folder of the entry `name`, which counts as used now if it is there.
pub(super) fn touched(cache: &Path, name: &str) -> PathBuf {
    let folder = cache.join(name);
    fs::write(folder.join(MARK), "\n").ok();
    std::path::absolute(&folder).unwrap_or(folder)
}

impl Cache {
    pub(super) fn lock(folder: &Path, go_on: &dyn Fn() -> bool) -> Result<Self, BuildError> {
        let open = || {
            fs::create_dir_all(folder)?;
            File::options().create(true).append(true).open(folder.join(LOCK))
        };
        let lock = open().map_err(|error| {
            let folder = folder.display();
            BuildError::Failed(format!("cannot build in {folder}: {error}; set --build-cache"))
        })?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Self { folder: std::path::absolute(folder)?, _lock: lock }),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) if go_on() => std::thread::sleep(LOCK_INTERVAL),
                Err(TryLockError::WouldBlock) => return Err(BuildError::CalledOff),
            }
        }
    }

    /// The folder of the entry `name`, which is made if need be.
    pub(super) fn using(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.folder.join(name)).ok();
        touched(&self.folder, name)
    }

    /// A folder to build in. One that a killed process leaves behind is deleted like any entry.
    pub(super) fn scratch(&self) -> io::Result<TempDir> {
        let folder = tempfile::Builder::new().prefix("building-").tempdir_in(&self.folder)?;
        fs::write(folder.path().join(MARK), "")?;
        Ok(folder)
    }

    /// Moves the program `made` into the entry `name`, where it appears whole or not at all.
    pub(super) fn keep(&self, made: &Path, name: &str, file_name: &str) -> io::Result<PathBuf> {
        let made = made.canonicalize()?;
        File::open(&made)?.sync_all().ok();
        let program = self.using(name).join(file_name);
        fs::rename(made, &program)?;
        Ok(program)
    }

    pub(super) fn trim(&self, limit_bytes: u64, needed: &[String]) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in self.folder.read_dir()? {
            let folder = entry?.path();
            if let Ok(used) = folder.join(MARK).metadata().and_then(|mark| mark.modified()) {
                entries.push((used, size_of_folder(&folder), folder));
            }
        }
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
        for (_, bytes, folder) in entries {
            let is_needed = needed.iter().any(|name| folder.ends_with(name));
            // Windows cannot delete a program that is running.
            if total > limit_bytes && !is_needed && fs::remove_dir_all(&folder).is_ok() {
                total -= bytes;
            }
        }
        Ok(())
    }
}

fn size_of_folder(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter_map(|file| file.metadata().ok());
    files.filter(fs::Metadata::is_file).map(|file| file.len()).sum()
}
