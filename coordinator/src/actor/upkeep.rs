//! What the actor does between requests: it watches the disk, and publishes the run.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pawl_numbers::thousands;
use pawl_proto::FileId;
use pawl_proto::v1::Status;
use tracing::warn;

use super::{Actor, tensorboard};
use crate::error::Error;
use crate::plan::read_book;
use crate::storage::space::{self, MEGABYTE};
use crate::view;

/// The status has no more lines about damaged files than this.
const MAX_DAMAGE: usize = 20;
const DAMAGE_INTERVAL: Duration = Duration::from_secs(2);

impl Actor {
    pub(super) fn run_upkeep(&mut self) -> Result<(), Error> {
        self.repair_damage();
        self.commit()?;
        let disk = self.core.config.policy.disk.clone();
        let needed = self.core.buffer.oldest_needed_batch();
        self.storage.prune(disk.archive_mb * MEGABYTE, &self.core.run.id, needed)?;

        let folder = self.storage.files.folder.path();
        space::drop_ballast_if_full(folder);
        space::make_ballast(folder);
        // Waiting while there is still room leaves enough for the jobs in hand.
        let is_full = space::has_less_free_than(folder, disk.min_free_mb * MEGABYTE);
        self.core.set_hindrance(is_full.then(|| {
            format!(
                "the disk of {} has under {} MB free; it goes on once you make room or lower \
                 disk.archive_mb",
                folder.display(),
                disk.min_free_mb
            )
        }));
        self.publish();
        Ok(())
    }

    pub(super) fn has_new_champion(&self) -> bool {
        self.status.borrow().champion.as_ref() != Some(&self.core.candidates.champion().into())
    }

    /// Notices the files that have been put back, and restores the champion from its copy.
    fn repair_damage(&mut self) {
        let files = &self.storage.files;
        if self.looked_at_damage.elapsed() >= DAMAGE_INTERVAL {
            files.look_at_damage_again();
            self.looked_at_damage = Instant::now();
        }
        let champion = &self.core.candidates.champion().id.0;
        if self.has_new_champion() {
            files.read(champion).ok();
        }
        let copy_path = files.folder.champion_path();
        if files.is_damaged(champion)
            && let Ok(copy) = std::fs::read(&copy_path)
            && FileId::of(&copy).to_string() == *champion
            && files.put(&copy).is_ok()
        {
            warn!(
                "The champion's file was lost or damaged, and is restored from {}",
                copy_path.display()
            );
        }
        let config = &self.core.config;
        if config.book_fault.is_some()
            && !files.is_damaged(&config.book_id)
            && let Ok(book) = read_book(files, &config.book_id)
        {
            self.core.recover_book(book);
        }
    }

    /// The files come first, so whoever hears of a status finds them no older. They are derived from
    /// the records, so a failure to write them is not fatal, and the next upkeep tries again.
    fn publish(&mut self) {
        let status = Status {
            archive_bytes: self.storage.archive_bytes(),
            damage: self.describe_damage(),
            ..view::status(&self.core)
        };
        let before = self.status.borrow().clone();
        if *before == status && !self.is_unpublished {
            return;
        }
        let has_new_champion = self.is_unpublished || before.champion != status.champion;
        let published = self.write_derived_files(&status, has_new_champion);
        if let Err(error) = &published
            && !self.is_unpublished
        {
            warn!("{error}; trying again");
        }
        self.is_unpublished = published.is_err();
        if (&before.run, &before.generations) != (&status.run, &status.generations) {
            let folder = self.storage.files.folder.path().join("tensorboard");
            tensorboard::extend(&folder, &status, view::first_being_rated(&self.core))
                .unwrap_or_else(|why| warn!("Cannot write to {}: {why}", folder.display()));
        }
        for news in status.damage.iter().filter(|line| !before.damage.contains(line)) {
            warn!("{news}");
        }
        self.status.send_replace(Arc::new(status));
    }

    fn write_derived_files(&self, status: &Status, has_new_champion: bool) -> Result<(), Error> {
        let files = &self.storage.files;
        // A champion that is lost does not stop the coordinator, which is needed to roll it back.
        if has_new_champion && let Ok(net) = files.read(&self.core.candidates.champion().id) {
            files.publish(&files.folder.champion_path(), &net)?;
        }
        files.publish_status(status)
    }

    fn describe_damage(&self) -> Vec<String> {
        let champion = &self.core.candidates.champion().id.0;
        let book = &self.core.config.book_id;
        let (count, listed) = self.storage.files.damage(&[champion, book], MAX_DAMAGE);
        let line = |(id, what): (String, String)| {
            let remedy = if id == *champion {
                "It is the champion: copy it from a backup, or go back with `pawl admin rollback`"
            } else if id == *book {
                "It is the book: give it again with `pawl admin settings book=FILE`, or set book=none"
            } else {
                "Copy it from a backup, or if it was imported, import its file again; the run goes on without it"
            };
            format!("{what}. {remedy}")
        };
        let mut lines: Vec<_> = listed.into_iter().map(line).collect();
        if count > MAX_DAMAGE {
            let more = thousands((count - MAX_DAMAGE + 1) as u64);
            lines[MAX_DAMAGE - 1] =
                format!("{more} more files are missing or damaged; `pawl check` lists them");
        }
        lines
    }
}
