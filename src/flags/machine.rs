//! Flags about this machine: its data folder, cores, settings file and engines.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pawl_arena::engine_name;
use pawl_console::{LogFormat, start_logging};
use pawl_proto::DataFolder;
use pawl_settings::{Machine, SettingsFile};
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

    /// How many games are played at once if each takes `threads`. A count that the user gives is kept.
    #[cfg(feature = "cluster")]
    pub(crate) fn games_at_once(&self, threads: usize) -> usize {
        self.threads.map_or_else(|| (self.count() / threads).max(1), usize::from)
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
    /// An outside UCI engine that runs and tests may ask for as uci:NAME; docs/own-engine.md explains
    #[arg(long, env = "PAWL_ENGINE", value_name = "NAME=PATH", value_parser = name_and_path)]
    engine: Vec<(String, String)>,
    /// A git repository that tests may have built as git:NAME@REF; docs/testing.md explains
    #[arg(long, env = "PAWL_REPOSITORY", hide_env_values = true, value_name = "NAME=URL", value_parser = name_and_url)]
    repository: Vec<(String, String)>,
    /// Where repositories and builds are kept [default: pawl in the user's cache folder]
    #[arg(long, env = "PAWL_BUILD_CACHE", value_name = "DIR")]
    build_cache: Option<PathBuf>,
    /// Beyond this many megabytes, those that were used longest ago are deleted
    #[arg(long, env = "PAWL_BUILD_CACHE_MB", value_name = "N", default_value = "5000")]
    build_cache_mb: u64,
    /// How long a fetch or a build may take
    #[arg(long, env = "PAWL_BUILD_TIMEOUT", value_name = "TIME", default_value = "20m", value_parser = humantime::parse_duration)]
    build_timeout: Duration,
    /// The folders of the Syzygy tables that adjudicate tests, separated as in PATH
    #[arg(long, env = "PAWL_SYZYGY_PATH", value_name = "DIR")]
    syzygy_path: Option<String>,
}

impl EngineFlags {
    pub(crate) fn machine(&self) -> Machine {
        Machine {
            programs: self.engine.clone(),
            repositories: self.repository.clone(),
            build_cache: self.build_cache.clone(),
            build_cache_mb: self.build_cache_mb,
            build_timeout: self.build_timeout,
            syzygy_path: self.syzygy_path.clone(),
        }
    }

    pub(crate) fn examine(&self, config: &ConfigFlag) -> anyhow::Result<Arc<Engines>> {
        self.machine().examine(&config.read()?).map(Arc::new)
    }
}

/// A name alone is looked for as a program.
fn name_and_path(text: &str) -> Result<(String, String), String> {
    let (name, path) = text.split_once('=').unwrap_or((text, text));
    let name = engine_name(name).map_err(|why| format!("expected NAME=PATH; {why}"))?;
    Ok((name, path.trim().to_owned()))
}

fn name_and_url(text: &str) -> Result<(String, String), String> {
    let parts = text.split_once('=').filter(|(_, url)| !url.trim().is_empty());
    let (name, url) =
        parts.ok_or("expected NAME=URL, such as mine=https://example.org/mine.git")?;
    Ok((engine_name(name)?, url.trim().to_owned()))
}
