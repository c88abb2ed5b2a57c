//! `pawl worker` and `pawl-worker`.

use pawl_arena::Cores;
use pawl_proto::{DataFolder, Role};
use tokio_util::sync::CancellationToken;
use tracing::info;

use crate::flags::{Data, Threads};
use crate::member::{Join, Name};
use crate::runtime::{block_on, interruption};

/// Play games for a Pawl coordinator
#[derive(clap::Parser)]
#[command(name = "pawl-worker", version)]
pub(crate) struct Standalone {
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    worker: Worker,
}

impl Standalone {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        self.worker.execute(&self.data.folder())
    }
}

#[derive(clap::Args)]
pub(crate) struct Worker {
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    name: Name,
}

impl Worker {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        block_on(async {
            let link = self.join.link(folder, Role::Worker).await?;
            let (name, cores) = (self.name.or_host(), Cores::new(self.threads.count()));
            info!(
                "Playing as {name} on {} of this machine's threads, for {}",
                cores.total(),
                link.address()
            );
            let drain = CancellationToken::new();
            let interrupted_twice = async {
                interruption().await?;
                info!("Finishing the jobs in hand; press Ctrl-C again to drop them");
                drain.cancel();
                interruption().await
            };
            tokio::select! {
                worked = pawl_worker::Worker::new(link, name, cores).run(drain.clone()) => Ok(worked?),
                interrupted = interrupted_twice => Ok(interrupted?),
            }
        })
    }
}
