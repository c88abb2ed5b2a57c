//! `pawl backup` and `pawl check`, which both go through every file that a folder's records name.

use std::path::PathBuf;

use anyhow::bail;
use pawl_admin::Access;
use pawl_console::Progress;
use pawl_numbers::thousands;
use pawl_proto::{DataFolder, FolderError};
use serde_json::json;

use crate::flags::Output;
use crate::runtime::block_on;

#[derive(clap::Args)]
pub(crate) struct Backup {
    /// A new folder, or an earlier backup to bring up to date
    #[arg(value_name = "DEST")]
    destination: PathBuf,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub(crate) struct Check {
    #[command(flatten)]
    output: Output,
}

impl Backup {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        folder.check_format()?;
        let status = folder.read_status().ok();
        let (files, damage) = if has_only_a_club(folder) {
            Default::default()
        } else {
            let backup = pawl_coordinator::Backup::open(folder, &self.destination)?;
            block_on(Access::to(folder).with_snapshot(&backup.scratch(), |snapshot| {
                let files = snapshot.files().len();
                Ok((files, backup.copy(snapshot, status.as_ref(), counter("copying", files))?))
            }))?
        };
        let club = pawl_club::back_up(
            &folder.club_path(),
            &DataFolder::new(&self.destination).club_path(),
        );
        let done =
            format!("{} is a backup of {}", self.destination.display(), folder.path().display());
        report(&self.output, done, files, &damage, club)
    }
}

impl Check {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        folder.check_format()?;
        let (files, damage) = if has_only_a_club(folder) {
            Default::default()
        } else {
            block_on(Access::to(folder).with_snapshot(&std::env::temp_dir(), |snapshot| {
                let files = snapshot.files().len();
                Ok((files, snapshot.damage_in(folder, counter("checking", files))))
            }))?
        };
        let club = pawl_club::check(&folder.club_path());
        report(&self.output, format!("Checked {}", folder.path().display()), files, &damage, club)
    }
}

/// As `pawl club` leaves a folder in which nothing has been trained.
fn has_only_a_club(folder: &DataFolder) -> bool {
    folder.club_path().exists() && !folder.lock_path().exists() && !folder.status_path().exists()
}

fn counter(verb: &'static str, total: usize) -> impl FnMut() {
    let mut bar = Progress::new("");
    let mut done = 0;
    move || {
        done += 1;
        bar.show(f64::from(done) / total as f64, format!("{verb} file {done} of {total}"));
    }
}

fn report(
    output: &Output,
    done: String,
    files: usize,
    damage: &[FolderError],
    club: Result<bool, pawl_club::Error>,
) -> anyhow::Result<()> {
    let mut damage: Vec<String> = damage.iter().map(ToString::to_string).collect();
    let files = files + usize::from(club != Ok(false));
    damage.extend(club.err().map(|error| error.to_string()));
    let whole = thousands(files.saturating_sub(damage.len()) as u64);
    let text = format!("{done}: {whole} files are whole.\n{}", damage.join("\n"));
    output.print(json!({ "files": files, "damage": damage }), text)?;
    if !damage.is_empty() {
        bail!(
            "{} of the files are lost or damaged; copy each from a backup, where it has the same \
             name, or import again what came from files; until then the run goes on without them",
            damage.len()
        );
    }
    Ok(())
}
