//! Flags that several commands share.

use std::num::NonZero;
use std::path::PathBuf;

use pawl_proto::DataFolder;

use crate::terminal::{LogFormat, start_logging};

const MAX_THREADS: i64 = 1024;

/// The flags of every command.
#[derive(clap::Args)]
pub(crate) struct Common {
    /// The folder that holds the run
    #[arg(long, global = true, env = "PAWL_DATA", default_value = "data", value_name = "DIR")]
    data: PathBuf,
    /// How the log on stderr is written
    #[arg(
        long,
        global = true,
        env = "PAWL_LOG_FORMAT",
        default_value = "text",
        value_name = "FORMAT"
    )]
    log_format: LogFormat,
}

impl Common {
    /// Starts the log, and gives the data folder.
    pub(crate) fn begin(&self) -> DataFolder {
        start_logging(self.log_format);
        DataFolder::new(&self.data)
    }
}

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// How many cores to use [default: all]
    #[arg(long, env = "PAWL_THREADS", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

impl Threads {
    pub(crate) fn count(&self) -> usize {
        let all = || std::thread::available_parallelism().map_or(1, NonZero::get);
        self.threads.map_or_else(all, usize::from)
    }
}

#[cfg(feature = "cluster")]
#[derive(clap::Args)]
pub(crate) struct Device {
    /// What trains the NNUE: cpu, or wgpu or cuda in a build with that feature
    #[arg(long, env = "PAWL_DEVICE", default_value = "cpu")]
    pub(crate) device: pawl_trainer::Device,
}
