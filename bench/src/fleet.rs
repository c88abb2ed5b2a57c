//! Workers that speak the whole protocol, but move at random instead of searching. To the coordinator
//! their games are as much work as real ones, and audits of them agree.

use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use pawl_alphabeta::Simd;
use pawl_arena::{Choice, Fingerprint, Forfeit, Player, RandomPlayer, Referee, Turn};
use pawl_games::chess::Chess;
use pawl_games::{Game, Opening, Record};
use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{
    GameRecord, GamesJob, Holder, LeaseGamesRequest, Progress, Stage, SubmitGamesRequest,
};
use pawl_proto::versions::{NET_FORMAT, VERSION};
use pawl_proto::{DataFolder, JoinSource, Link, Role};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

/// About the length of a real game.
const PLIES: usize = 120;
/// What the workers claim: enough for a first job of a few games, after which they are timed.
const NODES_PER_SECOND: u64 = 200_000;
/// The workers share a few cores, so only this many play at once. The others hold a job and report on it.
const MAX_PLAYING: usize = 64;
/// A real job of three seconds reports its progress this often.
const LEAST_REPORTS: u64 = 3;

/// Hands in games until the coordinator has `wanted` positions and games of every worker, and says how many
/// positions it has.
pub(crate) async fn hand_in(folder: &DataFolder, workers: u32, wanted: u64) -> anyhow::Result<u64> {
    let link = |role| Link::open(JoinSource::Folder(folder.clone(), role));
    let engine_id = Fingerprint::take(Simd::best()).engine_id;
    let turns = Arc::new(Semaphore::new(MAX_PLAYING));
    let mut fleet = JoinSet::new();
    for number in 0..workers {
        let request = LeaseGamesRequest {
            holder: Some(Holder::new(format!("simulated-{number}"))),
            engine_id: engine_id.clone(),
            version: VERSION.to_owned(),
            net_format: NET_FORMAT,
            threads: 1,
            nodes_per_second: [(pawl_games::GameKind::Chess.to_string(), NODES_PER_SECOND)].into(),
            ..LeaseGamesRequest::default()
        };
        fleet.spawn(work(link(Role::Worker).await?, request, turns.clone()));
    }
    loop {
        tokio::select! {
            Some(failed) = fleet.join_next() => return failed?,
            () = tokio::time::sleep(Duration::from_millis(250.max(workers / 2).into())) => {}
        }
        let status = folder.read_status()?;
        if let Some(activity) = status.activity.filter(|now| now.stage() == Stage::Paused) {
            bail!("the coordinator is {}", activity.description);
        }
        let have_played = status.workers.iter().filter(|worker| worker.games > 0).count();
        if status.positions >= wanted && have_played == workers as usize {
            return Ok(status.positions);
        }
    }
}

/// It ends only with an error.
async fn work(
    link: Link,
    request: LeaseGamesRequest,
    turns: Arc<Semaphore>,
) -> anyhow::Result<u64> {
    let mut net = String::new();
    let mut turn = turns.acquire().await?;
    loop {
        let lease = async |transport| WorkClient::new(transport).lease_games(request.clone()).await;
        let Some(job) = link.call(lease).await?.into_inner().job else {
            tokio::time::sleep(Duration::from_secs(1)).await;
            continue;
        };
        if net != job.first {
            link.download(&job.first).await?;
            net.clone_from(&job.first);
        }
        drop(turn);
        let report = async |done| {
            let progress = Progress { job: job.id.clone(), holder: request.holder.clone(), done };
            // Like a real worker, it goes on if a report does not get through.
            WorkClient::new(link.transport()).report_progress(progress).await.ok();
        };
        let mut reports = 0;
        let mut next_turn = std::pin::pin!(turns.acquire());
        turn = loop {
            match tokio::time::timeout(
                Duration::from_millis(job.report_millis.into()),
                &mut next_turn,
            )
            .await
            {
                Ok(turn) => break turn?,
                Err(_) => reports += 1,
            }
            report(reports).await;
        };
        for done in reports + 1..=LEAST_REPORTS {
            report(done).await;
        }
        let id = job.id.clone();
        let holder = request.holder.clone();
        let result = SubmitGamesRequest { job: id, holder, games: play(&job)?, core_millis: 0 };
        link.call(async |transport| WorkClient::new(transport).submit_games(result.clone()).await)
            .await?;
    }
}

fn play(job: &GamesJob) -> anyhow::Result<Vec<GameRecord>> {
    let referee =
        Referee { cutoffs: job.conditions.unwrap_or_default().into(), time_control: None };
    let game = |opening| {
        let game = referee.play(&Opening::try_from(opening)?, [&mut Mock, &mut Mock], || true)?;
        Ok((&Record { players: [job.first.clone(), job.second.clone()], ..game }).into())
    };
    job.openings.iter().map(game).collect()
}

/// Its scores drift apart until the game is adjudicated.
struct Mock;

impl Player<Chess> for Mock {
    fn name(&self) -> &str {
        "mock"
    }

    fn new_game(&mut self, _: &Chess) -> Result<(), Forfeit> {
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<Chess>) -> Result<Choice<<Chess as Game>::Move>, Forfeit> {
        let ply = turn.plies.len();
        let lead = if ply < PLIES { 100 + ply as i16 } else { 2000 };
        let score = Some(if ply.is_multiple_of(2) { lead } else { -lead });
        RandomPlayer.choose(turn).map(|choice| Choice { score, ..choice })
    }
}
