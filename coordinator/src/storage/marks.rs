//! The files that mark a folder as a data folder, or as a backup of one.

use std::path::Path;
use std::{fs, io};

use pawl_proto::{DataFolder, FolderError};

use crate::error::Error;

/// The file that marks a folder as a backup. A coordinator removes it, since the folder then holds
/// work of its own, which no backup may overwrite.
pub(super) const BACKUP_MARK: &str = "backup";

/// Whether the folder is marked as one of this version's, and not empty. Any other is an error.
pub(super) fn is_marked(folder: &DataFolder) -> Result<bool, Error> {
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
        Ok(DataFolder::FORMAT) => Ok(true),
        _ if !text.is_empty() || holds_our_names(folder) => Err(Error::Foreign(folder.to_owned())),
        _ => Ok(false),
    }
}

/// Whether making a run here would overwrite something.
fn holds_our_names(folder: &Path) -> bool {
    let names = ["db", "files", "tmp", "status.json", "champion.net", "secrets.json", "address"];
    names.iter().any(|name| folder.join(name).exists())
}
