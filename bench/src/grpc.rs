//! Self-play through a real coordinator in a temporary folder, to measure what that costs.

use std::time::{Duration, Instant};

use anyhow::Context;
use pawl_alphabeta::Net;
use pawl_arena::Cores;
use pawl_coordinator::{Coordinator, Origin, Storage};
use pawl_games::Opening;
use pawl_proto::v1::{Batch, BatchRange, ListBatchesRequest};
use pawl_proto::{JoinSource, Link, Role};
use pawl_settings::Settings;
use pawl_worker::Worker;
use prost::Message;
use tokio_util::sync::CancellationToken;

/// Plays `games` or a few more, and gives their openings and the time until the last was on disk.
pub async fn play_through_grpc(
    net: &Net,
    nodes: u64,
    games: u64,
    threads: usize,
) -> anyhow::Result<(Vec<Opening>, Duration)> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let mut settings = Settings::default();
    settings.policy.selfplay.nodes = nodes;
    settings.policy.selfplay.warm_up_positions = 0;
    settings.policy.buffer.positions = u32::MAX.into();
    let mut setup = settings.coordinator_setup();
    setup.plan.start = Origin::Bytes(net.to_bytes());
    let coordinator = Coordinator::start(Storage::open(folder.path())?, setup).await?;
    let link = || Link::open(JoinSource::Given(coordinator.own_join(Role::Admin)));
    let worker = Worker::new(link().await?, "bench".to_owned(), Cores::new(threads));
    let reader = link().await?;
    let mut status = coordinator.watch_status();
    let drain = CancellationToken::new();
    let stop = CancellationToken::new();
    let serving = tokio::spawn(coordinator.run(stop.clone()));

    let began = Instant::now();
    let enough = async {
        let _drain = drain.drop_guard_ref();
        status.wait_for(|status| status.games >= games).await.map(|status| status.run.clone())
    };
    let (worked, run) = tokio::join!(worker.run(drain.clone()), enough);
    let time = worked.map(|()| began.elapsed())?;

    let openings = archived_openings(&reader, run?).await?;
    stop.cancel();
    serving.await??;
    Ok((openings, time))
}

async fn archived_openings(link: &Link, run: String) -> anyhow::Result<Vec<Opening>> {
    let request = ListBatchesRequest {
        run,
        batches: Some(BatchRange { first: 0, end: u64::MAX }),
        newest: 0,
    };
    let mut openings = Vec::new();
    for file in link.fetch_batches(&link.list_batches(request).await?).await? {
        for opening in Batch::decode(&*file.batch)?.games.iter().flat_map(|game| &game.opening) {
            openings.push(opening.try_into()?);
        }
    }
    Ok(openings)
}
