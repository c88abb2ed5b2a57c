//! The files that mark a folder as a data folder, or as a backup of one.

use std::path::Path;
use std::{fs, io};

use pawl_proto::{DataFolder, FolderError};

use super::Files;
use super::writing::{Care, write, write_synced};
use crate::error::Error;

/// The file that marks a folder as a backup. A coordinator removes it, since the folder then holds
/// work of its own, which no backup may overwrite.
pub(super) const BACKUP_MARK: &str = "backup";

/// The folder's format, or none if a run can be made in it. A folder that is newer, or is not
/// Pawl's, is an error.
pub(super) fn format_of(folder: &DataFolder) -> Result<Option<u32>, Error> {
    folder.check_format()?;
    let path = folder.format_path();
    let folder = folder.path();
    let text = match fs::read_to_string(&path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            return Err(FolderError::Unreadable { path, cause }.into());
        }
        text => text.unwrap_or_default(),
    };
    match text.trim().parse() {
        Ok(format @ 1..=DataFolder::FORMAT) => Ok(Some(format)),
        _ if !text.is_empty() || holds_our_names(folder) => Err(Error::Foreign(folder.to_owned())),
        _ => Ok(None),
    }
}

/// Marks a new folder, in which nothing else may be written first.
pub(super) fn mark_new(folder: &DataFolder) -> Result<(), Error> {
    write_synced(&folder.format_path(), mark().as_bytes()).map_err(Error::unwritable(folder.path()))
}

/// Migrates a folder of an earlier format, whose lock the caller holds. Format 2 only adds to
/// format 1, so the mark alone changes. It keeps an earlier Pawl from deleting files that are named
/// by records which it does not know.
pub(super) fn migrate(files: &Files) -> Result<(), Error> {
    write(&files.folder.format_path(), mark().as_bytes(), Care::Durable, files.scratch())
}

fn mark() -> String {
    format!("{}\n", DataFolder::FORMAT)
}

/// Whether making a run here would overwrite something.
fn holds_our_names(folder: &Path) -> bool {
    let names = ["db", "files", "tmp", "status.json", "champion.net", "secrets.json", "address"];
    names.iter().any(|name| folder.join(name).exists())
}
