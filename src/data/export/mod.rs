//! `pawl export`.

mod archive;
mod games;
mod history;
pub(super) mod net;
mod positions;

use std::path::PathBuf;

use pawl_proto::DataFolder;
use serde_json::Value;
use tracing::info;

use super::sink::STDOUT;
use crate::commands::Output;

#[derive(clap::Args)]
pub(crate) struct Export {
    #[command(subcommand)]
    what: What,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum What {
    /// Every game of the run that is still archived
    Games(games::Games),
    /// The positions of the replay buffer
    Positions(positions::Positions),
    /// A net, or classical weights
    Net(net::ExportNet),
    /// A row of CSV for each generation
    History(history::History),
}

#[derive(clap::Args)]
struct Destination {
    /// The file to write, which is packed if it ends in .gz or .zst; - is stdout
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

/// What was written: as JSON, and for people.
type Written = (Value, String);

impl Export {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let ((json, text), to) = match &self.what {
            What::Games(games) => (games.write(folder)?, &games.to),
            What::Positions(positions) => (positions.write(folder)?, &positions.to),
            What::Net(net) => (net.write(folder)?, &net.to),
            What::History(history) => (history.write(folder)?, &history.to),
        };
        if [STDOUT, "/dev/stdout"].iter().any(|stdout| to.output.as_os_str() == *stdout) {
            info!("{text}");
            return Ok(());
        }
        self.output.print(json, text)
    }
}
