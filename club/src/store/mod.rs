//! One SQLite file. A change is one transaction, and is on disk before it is acknowledged.

mod copy;
mod format;
mod games;
mod reviews;
mod rooms;

use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use rusqlite::{Connection, Params, Row, TransactionBehavior};

pub use self::copy::{back_up, check};
use crate::error::{Error, Result};
use crate::lock;

const FILE: &str = "club.db";
/// How long another process may hold the file.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Store {
    folder: PathBuf,
    connection: Mutex<Option<Connection>>,
}

/// The tables, within one transaction.
pub(crate) struct Books<'t>(&'t Connection);

impl Store {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), connection: Mutex::default() }
    }

    pub(crate) fn read<T>(&self, work: impl FnOnce(&Books) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// If `work` fails, nothing has changed.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Books) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, |books| {
            let done = work(books)?;
            copy::forget_being_one(&self.folder)?;
            Ok(done)
        })
    }

    fn transact<T>(
        &self,
        behaviour: TransactionBehavior,
        work: impl FnOnce(&Books) -> Result<T>,
    ) -> Result<T> {
        let path = self.folder.join(FILE);
        naming(&path, || {
            let mut held = lock(&self.connection);
            let connection = match &mut *held {
                Some(connection) => connection,
                none => none.insert(open(&path)?),
            };
            let transaction = connection.transaction_with_behavior(behaviour)?;
            // A newer Pawl may have upgraded the file since it was opened.
            format::version(&transaction)?;
            let done = work(&Books(&transaction))?;
            transaction.commit()?;
            Ok(done)
        })
    }
}

impl Books<'_> {
    fn all<T>(
        &self,
        query: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.0.prepare(query)?.query_map(parameters, read)?.collect::<Result<_, _>>()?)
    }

    fn first<T>(
        &self,
        query: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.0.prepare(query)?.query_map(parameters, read)?.next().transpose()?)
    }

    /// Gives the id of the row that was last inserted.
    fn change(&self, statement: &str, parameters: impl Params) -> Result<i64> {
        self.0.execute(statement, parameters)?;
        Ok(self.0.last_insert_rowid())
    }
}

fn open(path: &Path) -> Result<Connection> {
    if !path.exists() {
        create_private(path)?;
    }
    let mut connection = connect(path)?;
    format::bring_up_to_date(&mut connection)?;
    Ok(connection)
}

fn connect(path: &Path) -> Result<Connection> {
    format::check_header(path)?;
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON")?;
    Ok(connection)
}

/// It holds the secret links.
fn create_private(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map(drop)
}

/// Puts `path` into the message of a failure.
fn naming<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| match error {
        Error::Store(cause) => failure(format_args!("cannot use {}: {cause}", path.display())),
        other => other,
    })
}

pub(crate) fn failure(cause: impl Display) -> Error {
    Error::Store(cause.to_string())
}

#[doc(hidden)]
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        failure(error)
    }
}

#[doc(hidden)]
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        failure(error)
    }
}
