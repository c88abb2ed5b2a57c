//! Backing the store up, and checking it, while another process uses it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::file::{FILE, connect, create_private, with_path_in_errors};
use super::format;
use crate::error::{Error, Result};

/// This file marks a copy in which nobody has played. A backup replaces no other kind of store.
const MARK: &str = "copy";
const UNFINISHED: &str = "club.db.part";

/// Checks the store in `folder`, and says whether there is one.
pub fn check(folder: &Path) -> Result<bool> {
    let path = folder.join(FILE);
    if !path.exists() {
        return Ok(false);
    }
    with_path_in_errors(&path, || {
        let connection = connect(&path)?;
        format::version(&connection)?;
        match connection.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))? {
            answer if answer == "ok" => Ok(true),
            answer => Err(Error::store(format_args!("it is damaged: {answer:.200}"))),
        }
    })
}

/// Copies the store in `folder` into `destination`, and says whether there is one. An earlier copy
/// stays whole until the new one is.
pub fn back_up(folder: &Path, destination: &Path) -> Result<bool> {
    let source = folder.join(FILE);
    let [copy, part, mark] = [FILE, UNFINISHED, MARK].map(|name| destination.join(name));
    if !check(folder)? {
        return Ok(false);
    }
    with_path_in_errors(&copy, || {
        if copy.exists() {
            format::check_header(&copy)?;
            if !mark.exists() {
                return Err(Error::store("games have been played in it; back up to a new folder"));
            }
        }
        remove(&part)?;
        create_private(&part)?;
        let name = part.to_str().ok_or_else(|| Error::store("its path is not UTF-8"))?;
        connect(&source)?.execute("VACUUM INTO ?", [name])?;
        File::options().append(true).open(&part)?.sync_all()?;
        File::create(&mark)?;
        fs::rename(&part, &copy)?;
        #[cfg(unix)]
        File::open(destination)?.sync_all()?;
        Ok(true)
    })
}

/// A copy that has been changed holds games of its own, so no backup may replace it.
pub(super) fn unmark(folder: &Path) -> io::Result<()> {
    remove(&folder.join(MARK))
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
