//! A data folder, held for writing. `docs/formats.md` describes what is in it.

mod archive;
mod backup;
mod database;
mod files;
mod inventory;
mod ledger;
mod lock;
mod losses;
mod marks;
mod names;
pub(crate) mod secrets;
mod snapshot;
pub(crate) mod space;
#[cfg(test)]
mod tests;
mod writing;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use pawl_proto::v1::{StoredFolder, StoredRun};
use pawl_proto::{DataFolder, random_hex};
use prost::Message;

pub(crate) use self::archive::Pin;
pub use self::backup::Backup;
use self::database::{Database, FOLDER_KEY, Write, run_key};
pub(crate) use self::files::{Files, Hold};
use self::lock::Lock;
use self::losses::{WriteCount, check_nothing_is_lost};
use self::marks::BACKUP_MARK;
use self::names::files_named_at;
#[cfg(test)]
pub(crate) use self::names::files_named_by;
pub use self::snapshot::Snapshot;
pub(crate) use self::writing::write_secret;
use crate::core::{Config, Core, Effects, Table, stored_run};
use crate::error::Error;

/// A data folder that this process alone may write.
pub struct Storage {
    pub(crate) files: Files,
    database: Database,
    folder: StoredFolder,
    /// A backup has no write count.
    write_count: Option<WriteCount>,
    pins: Arc<()>,
    _lock: Lock,
}

impl Storage {
    /// Opens the folder at `path`, and makes it if there is none.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut storage = Self::open_locked(path)?;
        let mark = path.join(BACKUP_MARK);
        check_nothing_is_lost(&storage.files.folder, &storage.folder, &storage.runs()?)?;
        if mark.is_file() || storage.folder.id.is_empty() {
            storage.folder.id = random_hex::<8>();
        }
        if mark.is_file() {
            if storage.folder.runs.is_empty() {
                return Err(Error::UnfinishedBackup(path.to_owned()));
            }
            fs::remove_file(mark)
                .and_then(|()| writing::sync_folder(path))
                .map_err(Error::unwritable(path))?;
        }
        storage.take_inventory()?;
        storage.write_count = Some(WriteCount::open(&storage.files.folder)?);
        Ok(storage)
    }

    /// The settings that the current run last had, unless there is no run yet.
    pub fn stored_settings(&self) -> Result<Option<String>, Error> {
        Ok(self.current_run()?.map(|run| run.settings))
    }

    /// Whether the current run's start and seed are fixed, which they are once it has been started.
    pub fn has_started_run(&self) -> Result<bool, Error> {
        Ok(self.current_run()?.is_some_and(|run| !run.provisional))
    }

    /// Stores a file that the run's settings name by its hash.
    pub fn keep(&self, bytes: &[u8]) -> Result<(), Error> {
        self.files.upload(bytes).map(drop)
    }

    fn open_locked(path: &Path) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(Error::unwritable(path))?;
        let paths = DataFolder::new(path);
        let format = marks::format_of(&paths)?;
        if format.is_none() {
            marks::mark_new(&paths)?;
        }
        let lock = Lock::take(&paths)?;
        space::drop_ballast_if_full(path);
        let files = Files::open(paths)?;
        if format.is_some_and(|format| format < DataFolder::FORMAT) {
            marks::migrate(&files)?;
        }
        let database = Database::open(&path.join("db"))?;
        let folder = StoredFolder::decode(&*database.get(FOLDER_KEY)?.unwrap_or_default());
        let folder = folder.map_err(|error| database.failure(error))?;
        Ok(Self { files, database, folder, write_count: None, pins: Arc::default(), _lock: lock })
    }

    pub(crate) fn current_run(&self) -> Result<Option<StoredRun>, Error> {
        self.run(&self.folder.current_run)
    }

    /// The main record of each run, oldest first.
    pub(crate) fn runs(&self) -> Result<Vec<StoredRun>, Error> {
        self.folder.runs.iter().filter_map(|id| self.run(id).transpose()).collect()
    }

    pub(crate) fn restore(&self, run: StoredRun, config: Config) -> Result<Core, Error> {
        let records = self.database.records(&run.id);
        Core::restore(run, &records, config).map_err(|error| self.database.failure(error))
    }

    /// [`Core::revise`], on these records.
    pub(crate) fn revise(
        &self,
        core: &mut Core,
        config: Config,
        changes: &[String],
    ) -> Result<(), Error> {
        let records = self.database.records(&core.run.id);
        core.revise(config, changes, &records).map_err(|error| self.database.failure(error))
    }

    pub(crate) fn snapshot(&self) -> Result<Snapshot, Error> {
        self.database.all().map(Snapshot::from)
    }

    /// Makes `run` the current one, and returns once its `effects` are on disk.
    pub(crate) fn commit(&mut self, run: &str, effects: Effects) -> Result<(), Error> {
        if effects.writes.is_empty() {
            return Ok(());
        }
        if !self.folder.runs.iter().any(|known| known == run) {
            self.folder.runs.push(run.to_owned());
        }
        run.clone_into(&mut self.folder.current_run);
        self.folder.archive_bytes += effects.archived_bytes;
        for (key, value) in &effects.writes {
            if key.table == Table::Batch && value.is_none() {
                self.release_batch(&run_key(run, key))?;
            }
        }
        self.write(effects.writes.into_iter().map(|(key, value)| (run_key(run, &key), value)))
    }

    fn run(&self, id: &str) -> Result<Option<StoredRun>, Error> {
        stored_run(&self.database.records(id)).map_err(|error| self.database.failure(error))
    }

    /// A file that these leave without a name is deleted by the next [`Storage::prune`].
    fn write(&mut self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let mut writes: Vec<_> = writes.into_iter().collect();
        let mut gained = Vec::new();
        let mut lost = Vec::new();
        for (key, value) in &writes {
            let named_by = |record: &Option<Vec<u8>>| {
                let named = record.as_ref().map_or(Ok(Vec::new()), |it| files_named_at(key, it));
                named.map_err(|error| self.database.failure(error))
            };
            gained.extend(named_by(value)?);
            lost.extend(named_by(&self.database.get(key)?)?);
        }
        self.folder.writes += 1;
        writes.push((FOLDER_KEY.to_owned(), Some(self.folder.encode_to_vec())));
        self.database.write(writes)?;
        if let Some(count) = &mut self.write_count {
            count.set(self.folder.writes);
        }
        let mut ledger = self.files.ledger();
        gained.into_iter().for_each(|id| ledger.add_name(id));
        lost.into_iter().for_each(|id| ledger.remove_name(id));
        Ok(())
    }
}
