//! `pawl run`: every role in one process. They talk gRPC over loopback, as they would in a cluster.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use pawl_arena::{Cores, Priority};
use pawl_proto::v1::Status;
use pawl_proto::{DataFolder, JoinSource, Link, Role};
use pawl_trainer::{Reservation, Trainer};
use pawl_worker::{Engines, Worker};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::coordinator::Coordinator;
use super::site::{Browser, SiteFlags};
use crate::flags::{Device, EngineFlags, Threads};
use crate::member::Name;
use crate::runtime::block_on;

#[derive(clap::Args)]
pub(crate) struct Run {
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    site: SiteFlags,
    #[command(flatten)]
    browser: Browser,
    #[command(flatten)]
    name: Name,
    #[command(flatten)]
    engines: EngineFlags,
    #[command(flatten)]
    coordinator: Coordinator,
}

impl Run {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let config = &self.coordinator.settings.config;
        let engines = self.engines.examine(config)?;
        let trainers = config.read()?.trainers(folder.path())?;
        block_on(async {
            let name = self.name.or_host();
            let cores = Cores::new(self.threads.count());
            let (site, url) = self.site.open(folder, &cores).await?;
            let coordinator = self.coordinator.start(folder).await?;
            let link = |role| Link::open(JoinSource::Given(coordinator.own_join(role)));

            // Self-play goes on beside training, on the other half of the cores.
            let budget = cores.clone();
            let share = (cores.total() / 2).max(1);
            let reserve: Reservation =
                Arc::new(move || Box::new(budget.take(share, Priority::Urgent)));
            let trainer = Trainer::new(
                link(Role::Trainer).await?,
                name.clone(),
                share,
                self.device.device,
                reserve,
            )?
            .with_outside_trainers(trainers);
            let working = work(
                link(Role::Worker).await?,
                name,
                cores.clone(),
                engines,
                coordinator.watch_status(),
            );
            let dashboard = site.serve(link(Role::Admin).await?, cores);

            info!("The dashboard is at {url}. Ctrl-C stops, and the same command resumes.");
            self.browser.open(url);
            let companions = async {
                tokio::select! {
                    never = working => match never {},
                    error = trainer.run() => Err(error.into()),
                    served = dashboard => Ok(served?),
                }
            };
            self.coordinator.serve(coordinator, companions).await
        })
    }
}

/// If this machine is quarantined, the run goes on for the others, and it plays again after a pardon.
async fn work(
    link: Link,
    name: String,
    cores: Cores,
    engines: Arc<Engines>,
    mut status: watch::Receiver<Arc<Status>>,
) -> Infallible {
    loop {
        let worker =
            Worker::new(link.clone(), name.clone(), cores.clone()).with_engines(engines.clone());
        if let Err(error) = worker.run(CancellationToken::new()).await {
            warn!("This machine plays no games for now: {error}");
        }
        // The status takes a moment to show the quarantine.
        tokio::time::sleep(Duration::from_secs(1)).await;
        let is_barred =
            |now: &Status| now.workers.iter().any(|w| w.name == name && w.quarantine.is_some());
        status.wait_for(|now| !is_barred(now)).await.ok();
    }
}
