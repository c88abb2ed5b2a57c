//! `pawl worker` and `pawl-worker`.

use clap::builder::FalseyValueParser;
use pawl_arena::Cores;
use pawl_proto::{DataFolder, Role};
use pawl_worker::host;
use tokio_util::sync::CancellationToken;
use tracing::info;

use crate::flags::{Common, ConfigFlag, EngineFlags, Threads};
use crate::member::{Member, Name};
use crate::runtime::{block_on, interruption};

const EXAMPLES: &str = "Examples:
  pawl-worker --join \"pawl://TOKEN@desktop.lan:7295#FINGERPRINT\"
  pawl-worker --join-file join.txt --threads 4 --pause-on-battery";

/// Play games for a Pawl coordinator
#[derive(clap::Parser)]
#[command(name = "pawl-worker", version, after_help = EXAMPLES)]
pub(crate) struct Standalone {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    worker: Worker,
}

impl Standalone {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        self.worker.execute(&self.common.begin())
    }
}

#[derive(clap::Args)]
pub(crate) struct Worker {
    #[command(flatten)]
    member: Member,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    name: Name,
    #[command(flatten)]
    engines: EngineFlags,
    #[command(flatten)]
    config: ConfigFlag,
    /// Take no jobs while the machine runs on its battery
    #[arg(long, env = "PAWL_PAUSE_ON_BATTERY", value_parser = FalseyValueParser::new())]
    pause_on_battery: bool,
    /// Compete with other programs for the cores, instead of letting them go first
    #[arg(long, env = "PAWL_NORMAL_PRIORITY", value_parser = FalseyValueParser::new())]
    normal_priority: bool,
}

impl Worker {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        if !self.normal_priority {
            host::lower_priority();
        }
        let engines = self.engines.examine(&self.config)?;
        block_on(async {
            let link = self.member.link(folder, Role::Worker).await?;
            let name = self.name.or_host();
            let cores = Cores::new(self.threads.count());
            info!(
                "Playing as {name} on {} of this machine's threads, for {}",
                cores.total(),
                link.address()
            );
            let mut worker = pawl_worker::Worker::new(link, name, cores).with_engines(engines);
            if self.pause_on_battery {
                worker = worker.resting_while(host::watch_battery());
            }
            let drain = CancellationToken::new();
            let interrupted_twice = async {
                interruption().await?;
                info!("Finishing the jobs in hand; press Ctrl-C again to drop them");
                drain.cancel();
                interruption().await
            };
            tokio::select! {
                worked = worker.run(drain.clone()) => worked?,
                interrupted = interrupted_twice => interrupted?,
            }
            info!("Stopped");
            Ok(())
        })
    }
}
