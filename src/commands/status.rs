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
        for test in status.tests.iter_mut().filter(|test| test.is_open() && !live) {
            test.reason = Some("the run is stopped".into());
            test.seconds_left = None;
        }
        self.output.print(&status, StatusText { status: &status, live, all: self.all })
    }
}
