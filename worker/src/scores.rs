//! Scoring the positions of a part of an imported file.

use pawl_alphabeta::{Engine, Limits, Net, Simd};
use pawl_arena::{Abandoned, Cores, Priority};
use pawl_games::chess::Chess;
use pawl_games::{Entry, Game};
use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{Batch, Conditions, Ply, ScoringJob, SubmitScoresRequest};
use prost::Message;

use crate::Worker;
use crate::error::JobError;
use crate::heartbeat::Heartbeat;

impl Worker {
    /// Scores the positions of `job` and hands that in, unless the coordinator withdraws it first. One
    /// that cannot be scored is handed back.
    pub(crate) async fn score(&self, job: ScoringJob) -> Result<(), JobError> {
        let id = job.id.clone();
        let Err(error) = self.score_and_submit(job).await else { return Ok(()) };
        Err(self.hand_back(id, error).await)
    }

    async fn score_and_submit(&self, job: ScoringJob) -> Result<(), JobError> {
        let net = self.nets.get(&self.link, &job.net).await?.for_pawl()?.chess()?;
        let batch = Batch::decode(&*self.link.download(&job.batch).await?)?;
        let cores = self.cores.clone();
        let limits = job.conditions.unwrap_or_default();
        let heartbeat = Heartbeat::new(job.report_millis, false);
        let searched = self.while_wanted(&job.id, heartbeat, move |heartbeat| {
            search(&batch, &net, limits, &cores, heartbeat)
        });
        let Some(choices) = searched.await? else { return Ok(()) };
        let request =
            SubmitScoresRequest { job: job.id, holder: self.request.holder.clone(), choices };
        self.link
            .call(async |transport| WorkClient::new(transport).submit_scores(request.clone()).await)
            .await?;
        Ok(())
    }
}

fn search(
    batch: &Batch,
    net: &Net,
    limits: Conditions,
    cores: &Cores,
    heartbeat: &Heartbeat,
) -> Result<Vec<Ply>, JobError> {
    let mut engine = Engine::new(net, limits.table_bytes(), Simd::best());
    let limits = Limits::nodes(limits.soft_nodes, limits.hard_nodes);
    let mut choices = Vec::with_capacity(batch.searches());
    let mut score = |game: &Chess| {
        let result = heartbeat.beat().then(|| engine.search(game, &limits)).flatten();
        choices.push(result.map_or_else(Ply::default, |result| Ply {
            r#move: Chess::encode(result.best_move()).0.into(),
            mover_score: Some(result.score().to_i16().into()),
            quiet: game.is_quiet(result.best_move()) && !result.score().is_decisive(),
        }));
    };
    for entry in batch.entries() {
        let _core = cores.take(1, Priority::Background);
        match entry? {
            Entry::Game(record) => {
                drop(record.replay(|game, _, _| score(game)).map_err(Abandoned::from)?)
            }
            Entry::Position(lone) => score(&lone.board.into()),
        }
    }
    Ok(choices)
}
