//! How the admin's commands reach a run: over gRPC, whether or not a coordinator is running.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use pawl_coordinator::{Coordinator, Snapshot, Storage};
use pawl_games::GameKind;
use pawl_proto::v1::SnapshotRequest;
use pawl_proto::{DataFolder, FolderError, JoinSource, Link, Role};
use pawl_settings::Chosen;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::info;

use crate::call;

const START_TIMEOUT: Duration = Duration::from_secs(10);

/// The way to a coordinator.
pub struct Access {
    /// The data folder on this machine.
    pub folder: DataFolder,
    /// Where the join string comes from.
    pub source: JoinSource,
    /// Whether the user gave a join string or a join file, so that the folder's run is not meant.
    pub is_remote: bool,
}

impl Access {
    /// The admin's way to the run in `folder`.
    pub fn to(folder: &DataFolder) -> Self {
        let source = JoinSource::Folder(folder.clone(), Role::Admin);
        Self { folder: folder.clone(), source, is_remote: false }
    }

    /// Whether the run is going, which a remote one is taken to be.
    pub fn is_running(&self) -> bool {
        self.is_remote || self.folder.is_running()
    }

    /// Opens a link. A person is waiting, so a missing join file is an error.
    pub async fn link(&self) -> anyhow::Result<Link> {
        let is_missing = |path: &Path| !path.metadata().is_ok_and(|file| file.len() > 0);
        if let Some(path) = self.source.file().filter(|path| is_missing(path)) {
            bail!("there is no join string in {}", path.display());
        }
        Ok(Link::open(self.source.clone()).await?)
    }

    /// Opens a link to a run that is going, since its workers are needed.
    pub async fn live_link(&self) -> anyhow::Result<Link> {
        if !self.is_running() {
            let folder = self.folder.path().display();
            bail!("no run is going in {folder}; start it, or leave --cluster out to play here");
        }
        self.link().await
    }

    /// Does `work` on the coordinator. If none holds the folder, one serves this process alone for
    /// that long.
    pub async fn with_run<T>(
        &self,
        work: impl AsyncFnOnce(Link) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let folder = &self.folder;
        if !self.is_remote && !folder.secrets_path().exists() && !folder.status_path().exists() {
            folder.check_format()?;
            return Err(FolderError::NoRun(folder.path().to_owned()).into());
        }
        self.with_any_run(None, work).await
    }

    /// Does the same, but a folder without a run gets a new one of `game`.
    pub async fn with_any_run<T>(
        &self,
        game: Option<GameKind>,
        work: impl AsyncFnOnce(Link) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        if self.is_remote {
            return work(self.link().await?).await;
        }
        if let Some(link) = self.reach_holder().await? {
            return work(link).await;
        }
        let storage = Storage::open(self.folder.path())?;
        let chosen = Chosen::of_pairs(&Vec::from_iter(game.map(|game| format!("game={game}"))))?;
        let settings = chosen.over(storage.stored_settings()?.as_deref())?;
        let coordinator = Coordinator::start(storage, settings.coordinator_setup()).await?;
        let link = Link::open(JoinSource::Given(coordinator.own_join(Role::Admin))).await?;
        let stop = CancellationToken::new();
        let working = async {
            let _stop_the_coordinator = stop.drop_guard_ref();
            work(link).await
        };
        let (served, done) = tokio::join!(coordinator.run(stop.clone()), working);
        served?;
        done
    }

    /// Does `work` on a snapshot of the folder's records. No file that they name is deleted until
    /// it returns. The records of a stopped run are copied into `scratch`.
    pub async fn with_snapshot<T>(
        &self,
        scratch: &Path,
        work: impl FnOnce(&Snapshot) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let Some(link) = self.reach_holder().await? else {
            return work(&Snapshot::of_stopped(&self.folder, scratch)?);
        };
        let mut parts = call!(link, snapshot, SnapshotRequest {})?;
        let mut records = Vec::new();
        loop {
            let part = parts.message().await.ok().flatten();
            let part = part.context("the coordinator has stopped; try again")?;
            records.extend(part.records);
            if part.last {
                return work(&records.into());
            }
        }
    }

    /// The link to the coordinator that holds the folder, unless none does. One that is starting has
    /// the lock a moment before its join file leads to it, and most other commands let go of it soon.
    async fn reach_holder(&self) -> anyhow::Result<Option<Link>> {
        let folder = &self.folder;
        folder.check_format()?;
        let began = Instant::now();
        let mut has_told = false;
        while folder.is_live() {
            let reach = async {
                let link = self.link().await?;
                link.check_health().await?;
                anyhow::Ok(link)
            };
            let reached = if folder.is_borrowed() { None } else { Some(reach.await) };
            let path = folder.path().display();
            match reached {
                Some(Ok(link)) => return Ok(Some(link)),
                _ if began.elapsed() < START_TIMEOUT => sleep(START_TIMEOUT / 100).await,
                Some(Err(_)) => bail!(
                    "another Pawl holds {path} and does not answer: it is a backup, a check or an export, \
                     or a coordinator that is frozen or still starting; try again once it is done"
                ),
                None => bail!(
                    "another command, such as an import, is working on {path}; try again once it has \
                     ended, or start `pawl run` first, which serves any number of them"
                ),
            }
            if began.elapsed() > START_TIMEOUT / 10 && !std::mem::replace(&mut has_told, true) {
                info!("Waiting for another Pawl that holds {path}");
            }
        }
        Ok(None)
    }
}
