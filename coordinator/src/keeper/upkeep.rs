//! What the keeper does between requests: it minds the disk, and publishes the run.

use std::sync::Arc;

use pawl_proto::v1::Status;
use pawl_proto::{FileId, FolderError};
use tracing::warn;

use super::{Keeper, tensorboard};
use crate::Error;

const MEGABYTE: u64 = 1_000_000;

impl Keeper {
    pub(super) fn keep_up(&mut self) -> Result<(), Error> {
        let disk = self.core.terms().policy.disk.clone();
        let needed = self.core.oldest_needed_batch();
        self.storage.prune(disk.archive_mb * MEGABYTE, self.core.run_id(), needed)?;

        // Waiting while there is still room leaves enough for the jobs in hand, and for sled to open.
        let folder = self.storage.files.folder.path();
        let is_full =
            fs4::available_space(folder).is_ok_and(|free| free < disk.min_free_mb * MEGABYTE);
        self.core.hold(is_full.then(|| {
            format!(
                "the disk of {} has under {} MB free; it goes on once you make room or lower \
                 disk.archive_mb",
                folder.display(),
                disk.min_free_mb
            )
        }));
        self.publish()
    }

    pub(super) fn has_new_champion(&self) -> bool {
        self.status.borrow().champion.as_ref() != Some(self.core.champion())
    }

    /// The files come first, so whoever hears of a status finds them no older.
    fn publish(&mut self) -> Result<(), Error> {
        if self.has_new_champion() {
            self.publish_champion()?;
        }
        let status = Status { archive_bytes: self.storage.archive_bytes(), ..self.core.status() };
        if **self.status.borrow() != status {
            self.storage.files.publish_status(&status)?;
            let before = self.status.borrow().clone();
            if (&before.run, &before.generations) != (&status.run, &status.generations) {
                let folder = self.storage.files.folder.path().join("tensorboard");
                tensorboard::extend(&folder, &status, self.core.first_being_rated())
                    .unwrap_or_else(|why| warn!("Cannot write to {}: {why}", folder.display()));
            }
            self.status.send_replace(Arc::new(status));
        }
        Ok(())
    }

    /// A champion that is lost does not stop the coordinator, which is needed to roll it back.
    fn publish_champion(&mut self) -> Result<(), Error> {
        let (files, id) = (&self.storage.files, &self.core.champion().id);
        let copy_path = files.folder.champion_path();
        let damage: FolderError = match files.folder.read_file(id) {
            Ok(net) => return files.publish(&copy_path, &net),
            Err(damage) => damage,
        };
        match std::fs::read(&copy_path) {
            Ok(copy) if FileId::of(&copy).to_string() == *id => {
                warn!("{damage}; it is mended from {}", copy_path.display());
                files.put(&copy).map(drop)
            }
            _ => {
                warn!("{damage}. It is the champion: copy it from a backup, or roll back");
                self.core.note_damage(damage.to_string());
                Ok(())
            }
        }
    }
}
