//! Backing the store up, and checking it, while another process uses it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::{FILE, connect, create_private, failure, format, naming};
use crate::error::Result;

/// Lies beside a copy in which nobody has played, which is the only kind that a backup replaces.
const MARK: &str = "copy";
const UNFINISHED: &str = "club.db.part";

/// Checks the store in `folder`, and says whether there is one.
pub fn check(folder: &Path) -> Result<bool> {
    let path = folder.join(FILE);
    if !path.exists() {
        return Ok(false);
    }
    naming(&path, || {
        let connection = connect(&path)?;
        format::version(&connection)?;
        match connection.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))? {
            finding if finding == "ok" => Ok(true),
            finding => Err(failure(format_args!("it is damaged: {finding:.200}"))),
        }
    })
}

/// Copies the store in `folder`, into `destination`, and says whether there is one. An earlier copy
/// stays whole until the new one is.
pub fn back_up(folder: &Path, destination: &Path) -> Result<bool> {
    let source = folder.join(FILE);
    let [copy, part, mark] = [FILE, UNFINISHED, MARK].map(|name| destination.join(name));
    if !check(folder)? {
        return Ok(false);
    }
    naming(&copy, || {
        if copy.exists() {
            format::check_header(&copy)?;
            if !mark.exists() {
                return Err(failure("games have been played in it; back up to a new folder"));
            }
        }
        remove(&part)?;
        create_private(&part)?;
        let name = part.to_str().ok_or_else(|| failure("its path is not UTF-8"))?;
        connect(&source)?.execute("VACUUM INTO ?", [name])?;
        File::options().append(true).open(&part)?.sync_all()?;
        File::create(&mark)?;
        fs::rename(&part, &copy)?;
        #[cfg(unix)]
        File::open(destination)?.sync_all()?;
        Ok(true)
    })
}

/// A copy that is changed holds work of its own.
pub(super) fn forget_being_one(folder: &Path) -> io::Result<()> {
    remove(&folder.join(MARK))
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
