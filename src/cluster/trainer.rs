//! `pawl trainer`.

use std::path::PathBuf;
use std::sync::Arc;

use pawl_proto::{DataFolder, Role};
use tracing::info;

use crate::flags::{ConfigFlag, Device, Threads};
use crate::member::{Member, Name};
use crate::runtime::{block_on, interruption};

#[derive(clap::Args)]
pub(crate) struct Trainer {
    #[command(flatten)]
    member: Member,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    name: Name,
    #[command(flatten)]
    config: ConfigFlag,
    /// Where it keeps its copy of the run's games [default: the user's cache folder]
    #[arg(long, env = "PAWL_ARCHIVE_CACHE", value_name = "DIR")]
    archive_cache: Option<PathBuf>,
}

impl Trainer {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let trainers = self.config.read()?.trainers(folder.path())?;
        block_on(async {
            let link = self.member.link(folder, Role::Trainer).await?;
            let name = self.name.or_host();
            let threads = self.threads.count();
            info!(
                "Training as {name} on {threads} of this machine's threads, for {}",
                link.address()
            );
            let of_the_coordinator = link.address().replace(|c: char| !c.is_alphanumeric(), "-");
            let usual = || pawl_settings::cache_folder().join("archives").join(of_the_coordinator);
            let trainer = pawl_trainer::Trainer::new(
                link,
                name,
                threads,
                self.device.device,
                Arc::new(|| Box::new(())),
            )?
            .with_outside_trainers(trainers)
            .with_archive_in(self.archive_cache.unwrap_or_else(usual));
            tokio::select! {
                error = trainer.run() => Err(error.into()),
                interrupted = interruption() => Ok(interrupted?),
            }
        })
    }
}
