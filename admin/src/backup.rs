//! Backing a data folder up and checking it, which both go through every file that its records name.

use std::path::Path;

use pawl_coordinator::{Backup, Snapshot};
use pawl_data::OnProgress;
use pawl_proto::{DataFolder, FolderError};

use crate::access::Access;

/// The files that a backup or a check has gone through.
#[derive(Default)]
pub struct CheckedFiles {
    /// How many they are, with the club's store if there is one.
    pub count: usize,
    /// What is wrong with each that is lost or damaged.
    pub damage: Vec<String>,
}

/// Makes `destination` a copy of `folder`, or brings an earlier copy up to date.
pub async fn back_up(
    folder: &DataFolder,
    destination: &Path,
    on_progress: OnProgress,
) -> anyhow::Result<CheckedFiles> {
    folder.check_format()?;
    let mut checked = CheckedFiles::default();
    if !has_only_a_club(folder) {
        let status = folder.read_status().ok();
        let backup = Backup::open(folder, destination)?;
        let scratch = backup.scratch();
        let copy = |snapshot: &Snapshot| {
            let count = snapshot.files().len();
            let progress = counter("copying", count, on_progress);
            let damage = backup.copy(snapshot, status.as_ref(), progress)?;
            anyhow::Ok(CheckedFiles::of(count, &damage))
        };
        checked = Access::to(folder).with_snapshot(&scratch, copy).await?;
    }
    let club = pawl_club::back_up(&folder.club_path(), &DataFolder::new(destination).club_path());
    Ok(checked.with_club(club))
}

/// Checks every file of `folder` against its hash, and the club's store.
pub async fn check_folder(
    folder: &DataFolder,
    on_progress: OnProgress,
) -> anyhow::Result<CheckedFiles> {
    folder.check_format()?;
    let mut checked = CheckedFiles::default();
    if !has_only_a_club(folder) {
        let check = |snapshot: &Snapshot| {
            let count = snapshot.files().len();
            let damage = snapshot.damage_in(folder, counter("checking", count, on_progress));
            anyhow::Ok(CheckedFiles::of(count, &damage))
        };
        checked = Access::to(folder).with_snapshot(&std::env::temp_dir(), check).await?;
    }
    Ok(checked.with_club(pawl_club::check(&folder.club_path())))
}

impl CheckedFiles {
    fn of(count: usize, damage: &[FolderError]) -> Self {
        Self { count, damage: damage.iter().map(ToString::to_string).collect() }
    }

    fn with_club(mut self, has_store: Result<bool, pawl_club::Error>) -> Self {
        self.count += usize::from(!matches!(has_store, Ok(false)));
        self.damage.extend(has_store.err().map(|error| error.to_string()));
        self
    }
}

/// Whether `folder` is as `pawl club` leaves one in which nothing has been trained.
fn has_only_a_club(folder: &DataFolder) -> bool {
    folder.club_path().exists() && !folder.lock_path().exists() && !folder.status_path().exists()
}

fn counter(verb: &'static str, total: usize, mut on_progress: OnProgress) -> impl FnMut() {
    let mut done = 0_u32;
    move || {
        done += 1;
        on_progress(f64::from(done) / total as f64, format!("{verb} file {done} of {total}"));
    }
}
