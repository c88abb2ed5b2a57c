//! `pawl dashboard`, and `pawl club`, which serves those of its pages that need no run.

use anyhow::bail;
use pawl_arena::Cores;
use pawl_dashboard::Access;
use pawl_data::UsageError;
use pawl_proto::{DataFolder, Role};
use tracing::info;

use super::site::{Browser, SiteFlags};
use crate::flags::Threads;
use crate::member::Member;
use crate::runtime::{block_on, interruption};

#[derive(clap::Args)]
pub(crate) struct Dashboard {
    #[command(flatten)]
    member: Member,
    #[command(flatten)]
    site: SiteFlags,
    #[command(flatten)]
    threads: Threads,
    /// Changes nothing, since this command opens no browser
    #[arg(long, hide = true)]
    no_open: bool,
}

#[derive(clap::Args)]
pub(crate) struct Club {
    #[command(flatten)]
    site: SiteFlags,
    #[command(flatten)]
    browser: Browser,
}

impl Dashboard {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        block_on(async {
            let cores = Cores::new(self.threads.count());
            let (site, url) = self.site.open(folder, &cores).await?;
            let link = self.member.link(folder, Role::Admin).await?;
            info!("The dashboard is at {url}");
            tokio::select! {
                served = site.serve(link, cores) => Ok(served?),
                interrupted = interruption() => Ok(interrupted?),
            }
        })
    }
}

impl Club {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        if self.site.access() != Access::Trusted {
            bail!(UsageError(
                "without a run there is no token to log in with, so the club is for this machine \
                 alone; to let a friend in, use --friends"
                    .into()
            ));
        }
        block_on(async {
            let (site, url) = self.site.open(folder, &Cores::new(1)).await?;
            info!("The club is at {url} until Ctrl-C; the games are kept.");
            self.browser.open(url);
            tokio::select! {
                served = site.serve_club(folder.clone()) => Ok(served?),
                interrupted = interruption() => Ok(interrupted?),
            }
        })
    }
}
