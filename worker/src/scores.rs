//! Scoring the positions of a part of an imported file.

use pawl_alphabeta::{Engine, Net, Simd};
use pawl_arena::{Abandoned, Cores, Priority};
use pawl_games::chess::Chess;
use pawl_games::{Entry, Game};
use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{Batch, Conditions, Ply, ScoringJob, SubmitScoresRequest};
use prost::Message;

use crate::Worker;
use crate::job::{JobError, Pulse, limits_of, table_bytes};

impl Worker {
    /// Scores the positions of `job` and hands that in, unless the coordinator withdraws it first.
    pub(crate) async fn score(&self, job: ScoringJob) -> Result<(), JobError> {
        let net = self.nets.get(&self.link, &job.net).await?.chess()?;
        let batch = Batch::decode(&*self.link.download(&job.batch).await?)?;
        let (cores, conditions) = (self.cores.clone(), job.conditions.unwrap_or_default());
        let pulse = Pulse::new(job.report_millis, false);
        let searched = self.while_wanted(&job.id, pulse, move |pulse| {
            search(&batch, &net, conditions, &cores, pulse)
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
    conditions: Conditions,
    cores: &Cores,
    pulse: &Pulse,
) -> Result<Vec<Ply>, JobError> {
    let (mut engine, limits) =
        (Engine::new(net, table_bytes(conditions), Simd::best()), limits_of(conditions));
    let mut choices = Vec::with_capacity(batch.searches());
    let mut judge = |game: &Chess| {
        let finding = pulse.beat().then(|| engine.search(game, &limits)).flatten();
        choices.push(finding.map_or_else(Ply::default, |finding| Ply {
            r#move: Chess::encode(finding.best_move()).0.into(),
            mover_score: Some(finding.score().to_i16().into()),
            quiet: game.is_quiet(finding.best_move()) && !finding.score().is_decisive(),
        }));
    };
    for entry in batch.entries() {
        let _core = cores.take(1, Priority::Background);
        match entry? {
            Entry::Game(record) => {
                drop(record.replay(|game, _, _| judge(game)).map_err(Abandoned::from)?)
            }
            Entry::Position(lone) => judge(&lone.board.into()),
        }
    }
    Ok(choices)
}
