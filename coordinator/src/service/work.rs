//! What workers call.

use pawl_games::{GameKind, Record};
use pawl_proto::v1::work_server::Work;
use pawl_proto::v1::{
    Batch, GameRecord, GamesJob, LeaseGamesRequest, LeaseGamesResponse, Progress, Receipt, Renewal,
    SubmitGamesRequest,
};
use pawl_proto::{BATCH_VERSION, check_name};
use prost::Message;
use tonic::{Request, Response, Status};

use super::{Reply, Service, checked_holder};
use crate::core::Played;

#[tonic::async_trait]
impl Work for Service {
    async fn lease_games(&self, request: Request<LeaseGamesRequest>) -> Reply<LeaseGamesResponse> {
        let mut worker = request.into_inner();
        let holder = checked_holder(worker.holder.take())?;
        if worker.engine_id != self.engine_id {
            return Err(Status::failed_precondition(format!(
                "its engine is {:.64} and the run's is {}; use the same version of Pawl on both",
                worker.engine_id, self.engine_id
            )));
        }
        if check_name(&worker.simd).is_err() {
            worker.simd.clear();
        }
        let job = self.core.ask(move |core| core.lease_games(&holder, &worker)).await?;
        Ok(Response::new(LeaseGamesResponse { job }))
    }

    async fn report_progress(&self, request: Request<Progress>) -> Reply<Renewal> {
        let wanted = self.core.ask(move |core| core.note_progress(request.get_ref())).await?;
        Ok(Response::new(Renewal { wanted }))
    }

    async fn submit_games(&self, request: Request<SubmitGamesRequest>) -> Reply<Receipt> {
        let SubmitGamesRequest { job: id, holder, games } = request.into_inner();
        let worker = checked_holder(holder)?.name;
        let asked = id.clone();
        let Some(job) = self.core.ask(move |core| core.games_job(&asked)).await? else {
            return Ok(Response::new(Receipt { counted: false }));
        };
        let name = worker.clone();
        let played = self.blocking(move |service| service.archive(job, name, games)).await?;
        let counted = self.core.ask(move |core| core.accept_games(&id, &worker, played)).await?;
        Ok(Response::new(Receipt { counted }))
    }
}

impl Service {
    /// Checks a job's games, and stores them as a batch.
    fn archive(
        &self,
        job: GamesJob,
        worker: String,
        games: Vec<GameRecord>,
    ) -> Result<Played, Status> {
        let records = check_games(&job, &games).map_err(Status::invalid_argument)?;
        let id = job.id.unwrap_or_default();
        let batch = Batch {
            version: BATCH_VERSION,
            run: id.run,
            job: id.number,
            game: job.game,
            worker,
            engine_id: self.engine_id.clone(),
            conditions: job.conditions,
            games,
        };
        Ok(Played::of(self.store(&batch.encode_to_vec())?, &records))
    }
}

/// The games as records, if they are the ones that `job` asks for and every move is legal.
fn check_games(job: &GamesJob, games: &[GameRecord]) -> Result<Vec<Record>, String> {
    let per_opening = if job.paired { 2 } else { 1 };
    let expected = per_opening * job.openings.len();
    if games.len() != expected {
        return Err(format!("the job has {expected} games, not {}", games.len()));
    }
    let kind: GameKind = job.game.parse().map_err(|error| format!("{error}"))?;
    let cutoffs = job.conditions.unwrap_or_default().into();
    let check = |index: usize, game: &GameRecord| {
        let mut players = [&job.first, &job.second];
        players.rotate_left(index % per_opening);
        if players != [&game.first, &game.second] {
            return Err("its players are not the job's".to_owned());
        }
        if game.opening.as_ref() != Some(&job.openings[index / per_opening]) {
            return Err("its opening is not the job's".to_owned());
        }
        let record = Record::try_from(game).map_err(|error| error.to_string())?;
        kind.verify(&record, &cutoffs).map_err(|error| error.to_string())?;
        Ok(record)
    };
    let named =
        |(index, game)| check(index, game).map_err(|why| format!("game {}: {why}", index + 1));
    games.iter().enumerate().map(named).collect()
}
