//! One SQLite file. A change is one transaction, and is on disk before it is acknowledged.

mod backup;
mod file;
mod format;
mod games;
mod reviews;
mod rooms;
mod tables;

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::{Connection, TransactionBehavior};

pub use self::backup::{back_up, check};
use self::file::{FILE, open, with_path_in_errors};
pub use self::reviews::ReviewSummary;
pub(crate) use self::tables::Tables;
use crate::error::Result;

pub(crate) struct Store {
    folder: PathBuf,
    connection: Mutex<Option<Connection>>,
}

impl Store {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), connection: Mutex::default() }
    }

    pub(crate) fn read<T>(&self, work: impl FnOnce(&Tables) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// If `work` fails, nothing has changed.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Tables) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, |tables| {
            let done = work(tables)?;
            backup::unmark(&self.folder)?;
            Ok(done)
        })
    }

    fn transact<T>(
        &self,
        behaviour: TransactionBehavior,
        work: impl FnOnce(&Tables) -> Result<T>,
    ) -> Result<T> {
        let path = self.folder.join(FILE);
        with_path_in_errors(&path, || {
            let mut held = self.connection.lock();
            let connection = match &mut *held {
                Some(connection) => connection,
                none => none.insert(open(&path)?),
            };
            let transaction = connection.transaction_with_behavior(behaviour)?;
            // A newer Pawl may have upgraded the file since it was opened.
            format::version(&transaction)?;
            let done = work(&Tables(&transaction))?;
            transaction.commit()?;
            Ok(done)
        })
    }
}
