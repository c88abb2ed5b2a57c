//! Creating and opening the store's file.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use rusqlite::Connection;

use super::format;
use crate::error::{Error, Result};

pub(super) const FILE: &str = "club.db";
/// How long another process may hold the file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) fn open(path: &Path) -> Result<Connection> {
    if !path.exists() {
        create_private(path)?;
    }
    let mut connection = connect(path)?;
    format::bring_up_to_date(&mut connection)?;
    Ok(connection)
}

pub(super) fn connect(path: &Path) -> Result<Connection> {
    format::check_header(path)?;
    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON")?;
    Ok(connection)
}

/// Creates a file that only its owner can read, since the store holds the secret links.
pub(super) fn create_private(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map(drop)
}

/// Puts `path` into the message of a failure.
pub(super) fn with_path_in_errors<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| match error {
        Error::Store(cause) => Error::store(format_args!("cannot use {}: {cause}", path.display())),
        other => other,
    })
}
