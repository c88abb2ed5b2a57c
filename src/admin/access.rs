//! How the admin's commands reach a run: over gRPC, whether or not a coordinator is running.

use std::time::{Duration, Instant};

use anyhow::bail;
use pawl_coordinator::{Coordinator, Storage};
use pawl_games::GameKind;
use pawl_proto::{DataFolder, FolderError, JoinSource, Link, Role};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::info;

use crate::cluster::setup;
use crate::member::Join;
use crate::settings::Chosen;

const START_PATIENCE: Duration = Duration::from_secs(10);

/// Does `work` on the coordinator that `join` names or that holds `folder`. If none does, one serves
/// this process alone for that long.
pub(crate) async fn with_admin<T>(
    join: &Join,
    folder: &DataFolder,
    work: impl AsyncFnOnce(Link) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    if !join.is_given() && !folder.secrets_path().exists() && !folder.status_path().exists() {
        folder.check_format()?;
        return Err(FolderError::NoRun(folder.path().to_owned()).into());
    }
    with_admin_of_any_run(join, folder, None, work).await
}

/// The same, but a folder without a run gets one of `game`.
pub(crate) async fn with_admin_of_any_run<T>(
    join: &Join,
    folder: &DataFolder,
    game: Option<GameKind>,
    work: impl AsyncFnOnce(Link) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    if join.is_given() {
        return work(join.link_now(folder, Role::Admin).await?).await;
    }
    if let Some(link) = reach_holder(join, folder).await? {
        return work(link).await;
    }
    let storage = Storage::open(folder.path())?;
    let chosen = Chosen::of_pairs(&Vec::from_iter(game.map(|game| format!("game={game}"))));
    let settings =
        chosen.map_err(anyhow::Error::msg)?.over(storage.stored_settings()?.as_deref())?;
    let coordinator = Coordinator::start(storage, setup(&settings)).await?;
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

/// The link to the coordinator that holds `folder`, unless none does. One that is starting has the
/// lock a moment before its join file leads to it, and most other commands let go of it soon.
pub(super) async fn reach_holder(join: &Join, folder: &DataFolder) -> anyhow::Result<Option<Link>> {
    folder.check_format()?;
    let began = Instant::now();
    let mut has_told = false;
    while folder.is_live() {
        let reach = async {
            let link = join.link_now(folder, Role::Admin).await?;
            link.check_health().await?;
            anyhow::Ok(link)
        };
        let reached = if folder.is_borrowed() { None } else { Some(reach.await) };
        let path = folder.path().display();
        match reached {
            Some(Ok(link)) => return Ok(Some(link)),
            _ if began.elapsed() < START_PATIENCE => sleep(START_PATIENCE / 100).await,
            Some(Err(_)) => bail!(
                "another Pawl holds {path} and does not answer: it is a backup, a check or an export, \
                 or a coordinator that is frozen or still starting; try again once it is done"
            ),
            None => bail!(
                "another command, such as an import, is working on {path}; try again once it has \
                 ended, or start `pawl run` first, which serves any number of them"
            ),
        }
        if began.elapsed() > START_PATIENCE / 10 && !std::mem::replace(&mut has_told, true) {
            info!("Waiting for another Pawl that holds {path}");
        }
    }
    Ok(None)
}

/// Makes one call of the admin's service on `link`, and gives its answer.
macro_rules! call {
    ($link:expr, $method:ident, $request:expr) => {
        $link
            .call_once(async |transport| {
                pawl_proto::admin_client(transport).$method($request).await
            })
            .await
            .map(tonic::Response::into_inner)
            .map_err($crate::admin::access::explain)
    };
}
pub(crate) use call;

/// Stores a file with the coordinator, and gives its id. It does not wait for one that is not there.
pub(crate) async fn upload(link: &Link, bytes: &[u8]) -> anyhow::Result<String> {
    link.check_health().await?;
    link.upload(bytes).await.map_err(explain)
}

/// An order that the coordinator refuses is a wrong call.
pub(crate) fn explain(error: pawl_proto::LinkError) -> anyhow::Error {
    match error {
        pawl_proto::LinkError::Refused(why) => crate::exit::WrongCall(why).into(),
        other => other.into(),
    }
}
