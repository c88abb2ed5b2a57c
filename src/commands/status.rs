//! `pawl status`.

use pawl_console::StatusText;
use pawl_proto::DataFolder;

use crate::flags::Output;

#[derive(clap::Args)]
pub(crate) struct Status {
    /// List every generation and worker, and more events
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: Output,
}

impl Status {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let mut status = folder.read_status()?;
        let live = folder.is_running();
        status.workers.iter_mut().for_each(|worker| worker.connected &= live);
        self.output.print(&status, StatusText { status: &status, live, all: self.all })
    }
}
