//! A data folder, held for writing. `docs/formats.md` describes what is in it.

mod database;
mod files;
mod secrets;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use pawl_proto::v1::StoredRun;
use pawl_proto::{DataFolder, FolderError};

use self::database::Database;
pub(crate) use self::files::Files;
pub(crate) use self::secrets::Secrets;
use crate::Error;
use crate::core::{Core, Effects, Terms, stored_run};

/// The version of the folder's layout and records.
const FORMAT: u32 = 1;
/// A killed coordinator takes a moment to let go of the lock, and `pawl status` tries it too.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// A data folder that this process alone may write.
pub struct Storage {
    pub(crate) files: Files,
    database: Database,
    run: Option<StoredRun>,
    _lock: File,
}

impl Storage {
    /// Opens the folder at `path`, and makes it if there is none.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let folder = DataFolder::new(path);
        claim(path)?;
        let lock = lock(&folder)?;
        let files = Files::open(folder)?;
        let database = Database::open(&path.join("db"))?;
        let run = match database.current_run()? {
            Some(id) => stored_run(&database.records(&id)).map_err(|e| database.failure(e))?,
            None => None,
        };
        Ok(Self { files, database, run, _lock: lock })
    }

    /// The settings that the folder's run last had, unless there is no run yet.
    pub fn stored_settings(&self) -> Option<&str> {
        self.run.as_ref().map(|run| run.settings.as_str())
    }

    /// The core for the folder's run, or for `new_run` if it has none.
    pub(crate) fn restore(
        &mut self,
        terms: Terms,
        new_run: impl FnOnce(&Files) -> Result<StoredRun, Error>,
    ) -> Result<Core, Error> {
        let run = self.run.take().map_or_else(|| new_run(&self.files), Ok)?;
        let records = self.database.records(&run.id);
        Core::restore(run, &records, terms).map_err(|error| self.database.failure(error))
    }

    /// Returns once `effects` are on disk.
    pub(crate) fn commit(&self, run: &str, effects: Effects) -> Result<(), Error> {
        if !effects.writes.is_empty() {
            self.database.write(run, effects.writes)?;
        }
        effects.discards.iter().for_each(|id| self.files.discard(id));
        Ok(())
    }
}

/// Checks that the folder is in this version's format, or marks an empty one as such.
fn claim(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(Error::unwritable(folder))?;
    let path = folder.join("format");
    let text = match fs::read_to_string(&path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            return Err(FolderError::Unreadable { path, cause }.into());
        }
        text => text.unwrap_or_default(),
    };
    match text.trim().parse() {
        Ok(FORMAT) => Ok(()),
        Ok(format) if format > FORMAT => Err(Error::Newer { path: folder.to_owned(), format }),
        _ if !text.is_empty() || holds_our_names(folder) => Err(Error::Foreign(folder.to_owned())),
        _ => files::write_synced(&path, format!("{FORMAT}\n").as_bytes())
            .map_err(Error::unwritable(folder)),
    }
}

/// Whether making a run here would overwrite something.
fn holds_our_names(folder: &Path) -> bool {
    let names = ["db", "files", "tmp", "status.json", "champion.net", "secrets.json"];
    names.iter().any(|name| folder.join(name).exists())
}

fn lock(folder: &DataFolder) -> Result<File, Error> {
    let file = File::options().create(true).append(true).open(folder.lock_path());
    let file = file.map_err(Error::unwritable(folder.path()))?;
    let began = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(Error::unwritable(folder.path())(cause)),
            Err(TryLockError::WouldBlock) if began.elapsed() > LOCK_PATIENCE => {
                return Err(Error::Busy(folder.path().to_owned()));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PATIENCE / 40),
        }
    }
}
