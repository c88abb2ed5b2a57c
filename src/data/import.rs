//! `pawl import`.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use pawl_admin::{Rescoring, import};
use pawl_arena::PlayerName;
use pawl_console::Progress;
use pawl_data::Intake;
use pawl_games::GameKind;
use pawl_games::files::Reader;
use pawl_proto::{DataFolder, Role};

use crate::flags::{Output, ReadFlags};
use crate::member::Join;
use crate::runtime::block_on;

#[derive(clap::Args)]
pub(crate) struct Import {
    /// PGN, tables of positions, bulletformat, marlinformat, viriformat, binpack, .plain or .gib records of Janggi, packed or not; - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Read and count, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Have the workers score every position, in place of the file's scores
    #[arg(long)]
    rescore: bool,
    /// The net that scores them [default: champion, or builtin while there is none that knows anything]
    #[arg(long, value_name = "PLAYER", requires = "rescore")]
    net: Option<PlayerName>,
    /// Its soft nodes for each
    #[arg(long, value_name = "N", default_value_t = 2000, requires = "rescore", value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    nodes: u64,
    /// The game that the files are of [default: the first one's]
    #[arg(long)]
    game: Option<GameKind>,
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Import {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        if !self.dry_run {
            check_is_no_data_file(folder)?;
        }
        let mut intake =
            Intake::of(&self.files, self.game, self.reading.options(), Progress::callback())?;
        let rescoring = || Rescoring::new(self.net.as_ref(), self.nodes, folder);
        let rescoring = self.rescore.then(rescoring).transpose()?;
        let mut outcome = Vec::new();
        if self.dry_run {
            while intake.next_part().is_some() {}
        } else {
            let access = self.join.access(folder, Role::Admin)?;
            outcome = block_on(import(&access, &mut intake, rescoring.as_ref()))?;
        }
        let summary = intake.finish();
        if summary.read.entries() > 0 {
            let lines = summary
                .remarks
                .notes()
                .into_iter()
                .chain([summary.read.describe()])
                .chain(summary.remarks.skipped())
                .chain(outcome);
            self.output.print(&summary, lines.collect::<Vec<_>>().join("\n"))?;
        }
        ensure!(summary.errors.is_empty(), "{}", summary.errors.join("\nerror: "));
        Ok(())
    }
}

/// Training data is often called `data`, as the folder is by default, or is given to `--data`.
fn check_is_no_data_file(folder: &DataFolder) -> anyhow::Result<()> {
    let path = folder.path();
    if path.is_file()
        && let Ok(reader) = File::open(path).and_then(Reader::new)
    {
        bail!(
            "the data folder's path, {}, is a file ({}); name a folder for the run with --data",
            path.display(),
            reader.format()
        );
    }
    Ok(())
}
