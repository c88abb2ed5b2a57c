//! Flags about this machine: its data folder, cores, settings file and engines.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

use pawl_arena::engine_name;
use pawl_console::{LogFormat, start_logging};
use pawl_proto::DataFolder;
use pawl_settings::{SettingsFile, examine_engines};
use pawl_worker::Engines;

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

#[derive(clap::Args)]
pub(crate) struct ConfigFlag {
    /// A settings file [default: pawl.toml, if there is one]
    #[arg(long, env = "PAWL_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigFlag {
    pub(crate) fn read(&self) -> anyhow::Result<SettingsFile> {
        SettingsFile::read(self.config.as_deref())
    }
}

#[derive(clap::Args)]
pub(crate) struct EngineFlags {
    /// An outside UCI engine that runs may ask for by NAME; docs/own-engine.md explains
    #[arg(long, env = "PAWL_ENGINE", value_name = "NAME=PATH", value_parser = name_and_path)]
    engine: Vec<(String, String)>,
}

impl EngineFlags {
    pub(crate) fn examine(&self, config: &ConfigFlag) -> anyhow::Result<Arc<Engines>> {
        examine_engines(&config.read()?, &self.engine).map(Arc::new)
    }
}

/// A name alone is looked for as a program.
fn name_and_path(text: &str) -> Result<(String, String), String> {
    let (name, path) = text.split_once('=').unwrap_or((text, text));
    let name = engine_name(name).map_err(|why| format!("expected NAME=PATH; {why}"))?;
    Ok((name, path.trim().to_owned()))
}
