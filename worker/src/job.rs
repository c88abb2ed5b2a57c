//! One job, from its nets to its receipt.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use pawl_alphabeta::{Limits, Net, NetError};
use pawl_arena::{Abandoned, Cores, EnginePlayer, Priority, Referee};
use pawl_games::{GameKind, Opening, UnknownGame};
use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{GameRecord, GamesJob, JobRef, Progress, SubmitGamesRequest};
use pawl_proto::{LinkError, MalformedRecord};
use tokio_util::sync::CancellationToken;

use crate::Worker;

#[derive(Debug, thiserror::Error)]
pub(crate) enum JobError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error(transparent)]
    Game(#[from] UnknownGame),
    #[error("a net is unusable: {0}")]
    Net(#[from] NetError),
    #[error("an opening is unusable: {0}")]
    Opening(#[from] MalformedRecord),
    #[error(transparent)]
    Abandoned(#[from] Abandoned),
}

impl Worker {
    /// Plays `job` and hands it in, unless the coordinator withdraws it first.
    pub(crate) async fn complete(&self, job: GamesJob) -> Result<(), JobError> {
        let nets = [
            self.nets.get(&self.link, &job.first).await?,
            self.nets.get(&self.link, &job.second).await?,
        ];
        let (id, interval) = (job.id.clone(), Duration::from_millis(job.report_millis.into()));
        let (moves, stop) = (Arc::new(AtomicU64::new(0)), CancellationToken::new());
        let _stop_when_dropped = stop.clone().drop_guard();
        let playing = tokio::task::spawn_blocking({
            let (cores, moves) = (self.cores.clone(), moves.clone());
            move || {
                play(&job, &nets, &cores, || {
                    moves.fetch_add(1, Relaxed);
                    !stop.is_cancelled()
                })
            }
        });
        let games = tokio::select! {
            played = playing => {
                played.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?
            }
            () = self.report_while_wanted(&id, interval, &moves) => return Ok(()),
        };

        let request = SubmitGamesRequest { job: id, holder: self.request.holder.clone(), games };
        self.link
            .call(async |transport| WorkClient::new(transport).submit_games(request.clone()).await)
            .await?;
        Ok(())
    }

    /// A report that does not get through is no reason to stop: the result may still count.
    async fn report_while_wanted(
        &self,
        job: &Option<JobRef>,
        interval: Duration,
        moves: &AtomicU64,
    ) {
        loop {
            tokio::time::sleep(interval).await;
            let holder = self.request.holder.clone();
            let progress = Progress { job: job.clone(), holder, done: moves.load(Relaxed) };
            let renewal = WorkClient::new(self.link.transport()).report_progress(progress).await;
            if renewal.is_ok_and(|renewal| !renewal.get_ref().wanted) {
                return;
            }
        }
    }
}

/// The job's games. They depend on the job alone.
fn play(
    job: &GamesJob,
    nets: &[Net; 2],
    cores: &Cores,
    mut go_on: impl FnMut() -> bool,
) -> Result<Vec<GameRecord>, JobError> {
    let GameKind::Chess = job.game.parse()?;
    let conditions = job.conditions.unwrap_or_default();
    let referee = Referee { cutoffs: conditions.into(), time_control: None };
    let player = |name: &String, net| {
        let limits = Limits::nodes(conditions.soft_nodes, conditions.hard_nodes);
        EnginePlayer::new(name.clone(), net, (conditions.table_kib as usize) << 10, limits)
    };
    let (mut first, mut second) = (player(&job.first, &nets[0]), player(&job.second, &nets[1]));

    let mut games = Vec::new();
    for opening in &job.openings {
        let opening = Opening::try_from(opening)?;
        let _core = cores.take(1, Priority::Background);
        games.push(referee.play(&opening, [&mut first, &mut second], &mut go_on)?);
        if job.paired {
            games.push(referee.play(&opening, [&mut second, &mut first], &mut go_on)?);
        }
    }
    Ok(games.iter().map(GameRecord::from).collect())
}
