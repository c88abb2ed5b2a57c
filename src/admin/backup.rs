//! `pawl backup` and `pawl check`.

use std::path::PathBuf;

use anyhow::bail;
use pawl_admin::{CheckedFiles, back_up, check_folder};
use pawl_console::Progress;
use pawl_numbers::thousands;
use pawl_proto::DataFolder;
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
        let checked = block_on(back_up(folder, &self.destination, Progress::callback()))?;
        let done =
            format!("{} is a backup of {}", self.destination.display(), folder.path().display());
        report(&self.output, &done, checked)
    }
}

impl Check {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let checked = block_on(check_folder(folder, Progress::callback()))?;
        report(&self.output, &format!("Checked {}", folder.path().display()), checked)
    }
}

fn report(output: &Output, done: &str, checked: CheckedFiles) -> anyhow::Result<()> {
    let CheckedFiles { count, damage } = checked;
    let whole = thousands(count.saturating_sub(damage.len()) as u64);
    let text = format!("{done}: {whole} files are whole.\n{}", damage.join("\n"));
    output.print(json!({ "files": count, "damage": damage }), text)?;
    if !damage.is_empty() {
        bail!(
            "{} of the files are lost or damaged; copy each from a backup, where it has the same \
             name, or import again what came from files; until then the run goes on without them",
            damage.len()
        );
    }
    Ok(())
}
