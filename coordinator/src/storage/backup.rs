//! Copying a data folder into another, which a later backup brings up to date.

use std::fs;
use std::path::{Path, PathBuf};

use pawl_proto::v1::Status;
use pawl_proto::{DataFolder, FileId, FolderError, Role};

use super::Storage;
use super::marks::{BACKUP_MARK, format_of};
use super::secrets::check_secrets;
use super::snapshot::Snapshot;
use super::writing::{write_secret, write_synced};
use crate::error::Error;

/// A folder that is being made a copy of another.
pub struct Backup {
    source: DataFolder,
    destination: Storage,
}

impl Backup {
    /// Opens `destination`, which must be new, empty, or a backup that no coordinator has run in.
    pub fn open(source: &DataFolder, destination: &Path) -> Result<Self, Error> {
        if format_of(source)?.is_none() {
            return Err(FolderError::NoRun(source.path().to_owned()).into());
        }
        let mark = destination.join(BACKUP_MARK);
        if fs::canonicalize(destination).ok() == fs::canonicalize(source.path()).ok() {
            return Err(Error::Occupied(destination.to_owned()));
        }
        if !mark.exists() {
            let mut entries = fs::read_dir(destination).into_iter().flatten().flatten();
            // The club guards its own folder.
            let club = DataFolder::new(destination).club_path();
            if entries.any(|entry| entry.file_name() != "lost+found" && entry.path() != club) {
                return Err(Error::Occupied(destination.to_owned()));
            }
            fs::create_dir_all(destination)
                .and_then(|()| write_synced(&mark, b""))
                .map_err(Error::unwritable(destination))?;
        }
        Ok(Self { source: source.clone(), destination: Storage::open_locked(destination)? })
    }

    /// A folder on the backup's disk for temporary files.
    pub fn scratch(&self) -> PathBuf {
        self.destination.files.scratch().to_owned()
    }

    /// Copies the files that the backup lacks and then the records, so that one that is cut short
    /// leaves the last whole. `status` is the source's from before the snapshot, and `progress` hears
    /// of each file. Gives what is wrong with the files that could not be copied.
    pub fn copy(
        mut self,
        snapshot: &Snapshot,
        status: Option<&Status>,
        mut progress: impl FnMut(),
    ) -> Result<Vec<FolderError>, Error> {
        let files = self.destination.files.clone();
        let here = self.destination.snapshot()?;
        if !snapshot.follows(&here) {
            return Err(Error::Occupied(files.folder.path().to_owned()));
        }

        let named = snapshot.files();
        let mut damage = Vec::new();
        for id in named.iter().map(FileId::to_string) {
            if files.folder.read_file(&id).is_err() {
                match self.source.read_file(&id) {
                    Ok(bytes) => drop(files.put(&bytes)?),
                    Err(error) => damage.push(error),
                }
            }
            progress();
        }
        let gone = here.records.iter().map(|record| (record.key.clone(), None));
        let records = snapshot.records.iter().map(|r| (r.key.clone(), Some(r.value.clone())));
        self.destination.database.write(gone.chain(records))?;
        files.on_disk().difference(&named).for_each(|&id| files.delete(id));

        if let Some(status) = status {
            if let Some(Ok(net)) =
                status.champion.as_ref().map(|net| files.folder.read_file(&net.id))
            {
                files.publish(&files.folder.champion_path(), &net)?;
            }
            files.publish_status(status)?;
        }
        if let Err(error) = check_secrets(&self.source) {
            damage.push(error);
            return Ok(damage);
        }
        let secrets = |folder: &DataFolder| {
            Role::ALL.map(|role| folder.join_path(role)).into_iter().chain([folder.secrets_path()])
        };
        for (from, to) in secrets(&self.source).zip(secrets(&files.folder)) {
            match fs::read(&from) {
                Ok(bytes) => write_secret(&to, &bytes)?,
                Err(cause) => damage.push(FolderError::Unreadable { path: from, cause }),
            }
        }
        Ok(damage)
    }
}
