//! The version of the store's format, which is SQLite's `user_version`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rusqlite::{Connection, TransactionBehavior};

use crate::error::{Error, Result};

/// The first takes an empty file to version 1, and each later one to the next version. One that
/// turns on write-ahead logging must end with a checkpoint, for the sake of [`check_header`].
const MIGRATIONS: [&str; 2] = [include_str!("schema.sql"), include_str!("version-2.sql")];
/// What every SQLite file begins with.
const MAGIC: &[u8] = b"SQLite format 3\0";
/// Where its header has the version, in four bytes with the highest first.
const VERSION_OFFSET: usize = 60;

/// Refuses a newer store without SQLite, which even for a reader rolls a journal back or folds a
/// log in. Closing a file drops the process's locks on it, so no transaction may be open.
pub(super) fn check_header(path: &Path) -> Result<()> {
    let mut header = Vec::new();
    File::open(path)?.take(VERSION_OFFSET as u64 + 4).read_to_end(&mut header)?;
    match header.get(VERSION_OFFSET..).and_then(<[u8]>::first_chunk) {
        Some(&version) if header.starts_with(MAGIC) => known(u32::from_be_bytes(version)).map(drop),
        // SQLite tells an empty store from a damaged one.
        _ => Ok(()),
    }
}

/// Reads the store's version, and fails if it is newer than this Pawl's.
pub(super) fn version(connection: &Connection) -> Result<usize> {
    known(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

pub(super) fn bring_up_to_date(connection: &mut Connection) -> Result<()> {
    if version(connection)? == MIGRATIONS.len() {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have been quicker.
    for migration in &MIGRATIONS[version(&transaction)?..] {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(transaction.commit()?)
}

fn known(version: u32) -> Result<usize> {
    if version as usize > MIGRATIONS.len() {
        let why = format!("it was written by a newer Pawl (format {version}); upgrade to use it");
        return Err(Error::store(why));
    }
    Ok(version as usize)
}
