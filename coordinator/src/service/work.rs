//! What workers call.

use std::cmp::Ordering;

use pawl_games::chess::Chess;
use pawl_games::{Ending, GameKind, Record, RecordError};
use pawl_proto::v1::work_server::Work;
use pawl_proto::v1::{
    Batch, GameRecord, GamesJob, LeaseGamesRequest, LeaseGamesResponse, Progress, Receipt, Renewal,
    SubmitGamesRequest, SubmitScoresRequest,
};
use pawl_proto::versions::{VERSION, engine_of};
use pawl_proto::{BATCH_VERSION, FileId, check_name};
use prost::Message;
use tonic::{Request, Response, Status};

use super::{Reply, Service, one_line, short_version};
use crate::core::{Assignment, BatchSummary, Core, JobSpec};
use crate::storage::Hold;
use crate::view::notices;

const MAX_ENGINES: usize = 64;
const MAX_BUILT_TESTS: usize = 1000;

#[tonic::async_trait]
impl Work for Service {
    async fn lease_games(&self, request: Request<LeaseGamesRequest>) -> Reply<LeaseGamesResponse> {
        let (mut worker, holder) = self.signed(request, |request| request.holder.take())?;
        if worker.engine_id.split('+').any(|id| check_name(id).is_err()) {
            return Err(Status::invalid_argument("its engine id is not one that Pawl makes"));
        }
        worker.version = short_version(&worker.version);
        if check_name(&worker.simd).is_err() {
            worker.simd.clear();
        }
        worker.engines.truncate(MAX_ENGINES);
        for build in &mut worker.engines {
            for text in [&mut build.name, &mut build.identity, &mut build.fingerprint] {
                *text = one_line(text);
            }
        }
        if let Some(abilities) = &mut worker.tests {
            abilities.repositories.truncate(MAX_ENGINES);
            abilities.repositories.iter_mut().for_each(|name| *name = one_line(name));
            abilities.built.truncate(MAX_BUILT_TESTS);
        }
        let ask = self.core.ask(move |core| {
            check_engine(core, &worker)?;
            Ok((core.lease_work(&holder, &worker), notices(core, &holder.name)))
        });
        let (assignment, notices) =
            ask.await?.map_err(|why: String| Status::failed_precondition(why))?;
        let mut response = LeaseGamesResponse { notices, ..LeaseGamesResponse::default() };
        match assignment? {
            Some(Assignment::Games(spec)) => {
                let spec = self.with_book(*spec).await?;
                response.job = self.blocking(move |_| Ok(spec.map(|spec| spec.job()))).await?;
            }
            Some(Assignment::Scoring(scoring)) => response.scoring = Some(scoring),
            Some(Assignment::Build(build)) => response.build = Some(build),
            None => {}
        }
        Ok(Response::new(response))
    }

    async fn submit_scores(&self, request: Request<SubmitScoresRequest>) -> Reply<Receipt> {
        let (request, holder) = self.signed(request, |request| request.holder.take())?;
        Ok(Response::new(Receipt { counted: self.take_scores(request, holder).await? }))
    }

    async fn report_progress(&self, request: Request<Progress>) -> Reply<Renewal> {
        let (progress, holder) = self.signed(request, |progress| progress.holder.take())?;
        let progress = Progress { holder: Some(holder), ..progress };
        let wanted = self.core.ask(move |core| core.note_progress(&progress)).await?;
        Ok(Response::new(Renewal { wanted }))
    }

    async fn submit_games(&self, request: Request<SubmitGamesRequest>) -> Reply<Receipt> {
        let (SubmitGamesRequest { job, games, core_millis, .. }, holder) =
            self.signed(request, |request| request.holder.take())?;
        let asked = job.clone();
        let name = holder.name.clone();
        let spec = match self.core.ask(move |core| core.held_games(&asked, &name)).await?? {
            Some(spec) => self.with_book(spec).await?,
            None => None,
        };
        let Some(spec) = spec else { return Ok(Response::new(Receipt { counted: false })) };
        let name = holder.name.clone();
        let (played, hold) =
            self.blocking(move |service| service.check_and_store(&spec, name, games)).await?;
        let played = BatchSummary { core_millis, ..played };
        let accept = move |core: &mut Core| core.accept_games(&job, &holder, played);
        let counted = self.core.ask_holding(hold, accept).await??;
        Ok(Response::new(Receipt { counted }))
    }
}

impl Service {
    /// Checks a job's games, and stores them as a batch unless they are an audit's.
    fn check_and_store(
        &self,
        spec: &JobSpec,
        worker: String,
        games: Vec<GameRecord>,
    ) -> Result<(BatchSummary, Option<Hold>), Status> {
        let job = spec.job();
        let records = check_games(&job, &games).map_err(Status::invalid_argument)?;
        let pair_digests = games.chunks(2).filter(|_| job.paired).map(digest_of_pair).collect();
        // Messages that are joined read as one, so the games are encoded once for both purposes.
        let games = Batch { games, ..Batch::default() }.encode_to_vec();
        let mut played = BatchSummary::of(FileId::of(&games).to_string(), records, job.paired);
        played.pair_digests = pair_digests;
        let mut hold = None;
        if !spec.is_audit {
            let id = job.id.unwrap_or_default();
            let header = Batch {
                version: BATCH_VERSION,
                run: id.run,
                job: id.number,
                game: job.game,
                worker,
                engine_id: spec.engine_id().to_owned(),
                conditions: job.conditions,
                lineup: job.lineup,
                test: job.test,
                ..Batch::default()
            };
            let batch = [header.encode_to_vec(), games].concat();
            played.file = Some((hold.insert(self.store(&batch)?).id(), batch.len() as u64));
        }
        Ok((played, hold))
    }
}

/// The start of the hash of two games. It need only be too long to guess without playing them.
fn digest_of_pair(games: &[GameRecord]) -> u32 {
    let bytes: Vec<u8> = games.iter().flat_map(Message::encode_length_delimited_to_vec).collect();
    u32::from_str_radix(&FileId::of(&bytes).to_string()[..8], 16).expect("a hash is hexadecimal")
}

/// If the run takes only the coordinator's engine and the worker has another, it says which side to upgrade.
fn check_engine(core: &Core, worker: &LeaseGamesRequest) -> Result<(), String> {
    let engine = engine_of(&worker.engine_id, core.run.game);
    let ours = core.own_engine();
    if engine == ours || core.config.policy.jobs.other_engines {
        return Ok(());
    }
    let theirs = &worker.version;
    // A worker whose version cannot be read counts as older.
    let parse = |version| semver::Version::parse(version).ok();
    Err(match parse(theirs).cmp(&parse(VERSION)) {
        Ordering::Less => format!(
            "this worker (Pawl {theirs}) is too old; install the coordinator's version, {VERSION}"
        ),
        Ordering::Greater => format!(
            "this worker (Pawl {theirs}) is newer than the coordinator ({VERSION}); upgrade \
             that, or install its version here"
        ),
        Ordering::Equal => format!(
            "its engine is {engine:.64} and the run's is {ours}; use the same build of Pawl on both"
        ),
    })
}

/// The games as records, if they are the ones that `job` asks for and every move is legal.
fn check_games(job: &GamesJob, games: &[GameRecord]) -> Result<Vec<Record>, String> {
    let per_opening = if job.paired { 2 } else { 1 };
    let expected = per_opening * job.openings.len();
    let datagen = job.test.as_ref().and_then(|test| test.datagen);
    if games.len() > expected || games.len() < expected && datagen.is_none() {
        return Err(format!("the job has {expected} games, not {}", games.len()));
    }
    let kind: GameKind = job.game.parse().map_err(|error| format!("{error}"))?;
    let adjudication = job.conditions.unwrap_or_default().into();
    let players = job.players();
    let setup = job.lineup.clone().unwrap_or_default();
    let may_forfeit =
        setup.engines().map(|engine| engine.is_some() || !setup.time_control.is_empty());
    let check = |index: usize, game: &GameRecord| {
        let mut players = players.each_ref();
        let mut may_forfeit = may_forfeit;
        players.rotate_left(index % per_opening);
        may_forfeit.rotate_left(index % per_opening);
        if players != [&game.first, &game.second] {
            return Err("its players are not the job's".to_owned());
        }
        let opening = game.opening.clone().unwrap_or_default();
        let is_the_jobs = match datagen {
            Some(spec) => spec.genfens || job.openings.contains(&opening),
            None => game.opening.as_ref() == Some(&job.openings[index / per_opening]),
        };
        if !is_the_jobs {
            return Err("its opening is not the job's".to_owned());
        }
        let record = Record::try_from(game).map_err(|error| error.to_string())?;
        let verified = match job.test.as_ref().map_or(0, |test| test.syzygy_pieces) {
            0 => kind.verify(&record, &adjudication),
            pieces => record.verify_with_tablebases::<Chess>(&adjudication, pieces),
        };
        verified.map_err(|error| error.to_string())?;
        let is_out_of_time = record.conclusion.ending == Ending::OutOfTime;
        if record.forfeited_by().is_some_and(|side| !may_forfeit[side as usize])
            || is_out_of_time && setup.time_control.is_empty()
        {
            return Err(RecordError::WrongConclusion.to_string());
        }
        Ok(record)
    };
    let named =
        |(index, game)| check(index, game).map_err(|why| format!("game {}: {why}", index + 1));
    games.iter().enumerate().map(named).collect()
}
