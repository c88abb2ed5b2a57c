//! Comparing the files on disk with those that the records name, when a folder is opened.

use std::fs;

use pawl_numbers::counted;
use tracing::warn;

use super::Storage;
use super::names::files_named_at;
use crate::error::Error;

const UNCLAIMED: &str = "unclaimed";

impl Storage {
    /// Counts the names of all files, notes those that are missing, and clears away those without one.
    pub(super) fn take_inventory(&mut self) -> Result<(), Error> {
        for record in self.database.each() {
            let (key, value) = record?;
            let named = files_named_at(&key, &value).map_err(|why| self.database.failure(why))?;
            named.into_iter().for_each(|id| self.files.ledger().add_name(id));
        }
        let mut unnamed = self.files.on_disk();
        let missing: Vec<_> =
            self.files.ledger().named().filter(|id| !unnamed.remove(id)).collect();
        for id in missing {
            self.files.read(&id.to_string()).ok();
        }

        // After a loss of records these may be the only copies of nets and games.
        let folder = &self.files.folder;
        if self.folder.deletes_unnamed_files && folder.status_path().exists() {
            unnamed.into_iter().for_each(|id| self.files.delete(id));
        } else if !unnamed.is_empty() {
            let aside = folder.path().join(UNCLAIMED);
            fs::create_dir_all(&aside).map_err(Error::unwritable(&aside))?;
            for &id in &unnamed {
                fs::rename(folder.file_path(id), aside.join(id.to_string()))
                    .map_err(Error::unwritable(&aside))?;
            }
            warn!(
                "No record names {}, which can now be found in {}; delete that folder if you miss nothing",
                counted(unnamed.len() as u64, "file"),
                aside.display()
            );
        }
        self.folder.deletes_unnamed_files = true;
        Ok(())
    }
}
