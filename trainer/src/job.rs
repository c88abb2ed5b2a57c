//! The trainer's side of the protocol: lease, fetch, train, hand in.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pawl_alphabeta::{Net, NetError};
use pawl_data::OutsideTrainers;
use pawl_games::Rng;
use pawl_mcts::net::Network;
use pawl_proto::v1::submit_candidate_request::Outcome;
use pawl_proto::v1::training_client::TrainingClient;
use pawl_proto::v1::{
    Checkpoint, HandBackRequest, Holder, LeaseTrainingRequest, ListArchiveRequest,
    ListBatchesRequest, Rehearsal, SubmitCandidateRequest, TrainedFiles, TrainingJob,
    TrainingReport,
};
use pawl_proto::versions::{NET_FORMAT, VERSION};
use pawl_proto::{Link, LinkError};
use prost::Message;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tracing::warn;

use crate::archive::{Archive, Cache};
use crate::batches::{Batches, DiskCache};
use crate::candidate::Candidate;
use crate::failure::Failure;
use crate::input::TrainingInput;
use crate::monitor::Monitor;
use crate::outside::{self, OutsideJob};
use crate::recipe::known_settings;
use crate::replay::{Positions, Replay};
use crate::{Device, chess, mcts};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// Blocks until the trainer may use its threads, which it may until it drops what this returns.
pub type Reservation = Arc<dyn Fn() -> Box<dyn Send> + Send + Sync>;

/// The buffer in the form of each game's learners. Only one game has anything in it.
#[derive(Default)]
struct Replays {
    chess: Replay<Positions>,
    chess_archive: Cache,
    janggi: Replay<mcts::Games>,
}

type Trained = Result<Candidate<Vec<u8>>, Failure>;

/// A trainer, which takes its jobs from a coordinator.
pub struct Trainer {
    link: Link,
    holder: Holder,
    threads: Arc<ThreadPool>,
    device: Device,
    reserve: Reservation,
    outside: OutsideTrainers,
    disk: Option<DiskCache>,
}

impl Trainer {
    /// A trainer that uses `threads` threads and `device`, after it has called `reserve`.
    pub fn new(
        link: Link,
        name: String,
        threads: usize,
        device: Device,
        reserve: Reservation,
    ) -> std::io::Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "trainer".into());
        let threads = Arc::new(pool.build().map_err(std::io::Error::other)?);
        Ok(Self {
            link,
            holder: Holder::new(name),
            threads,
            device,
            reserve,
            outside: OutsideTrainers::new(),
            disk: None,
        })
    }

    /// Lets it take the jobs that ask for one of these trainers.
    #[doc(hidden)]
    pub fn with_outside_trainers(self, outside: OutsideTrainers) -> Self {
        Self { outside, ..self }
    }

    /// Makes it keep the archive in `folder`, so that it fetches each batch once.
    #[doc(hidden)]
    pub fn with_archive_in(self, folder: PathBuf) -> Self {
        Self { disk: Some(DiskCache(folder)), ..self }
    }

    /// Trains until the coordinator turns it away. Dropping the future abandons the job in hand.
    pub async fn run(self) -> LinkError {
        let mut replay = Replays::default();
        loop {
            match self.take_job(&mut replay).await {
                Ok(()) => {}
                Err(LinkError::Refused(why)) => warn!("Gave up training: {why}"),
                Err(error) => return error,
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    async fn take_job(&self, replay: &mut Replays) -> Result<(), LinkError> {
        let request = LeaseTrainingRequest {
            holder: Some(self.holder.clone()),
            trainers: self.outside.keys().cloned().collect(),
            version: VERSION.to_owned(),
            settings: known_settings(),
            net_format: NET_FORMAT,
        };
        let lease =
            async |transport| TrainingClient::new(transport).lease_training(request.clone()).await;
        let Some(job) = self.link.call(lease).await?.into_inner().job else { return Ok(()) };
        let monitor = Monitor::default();
        let _stop_when_dropped = monitor.stop.clone().drop_guard();
        let done = tokio::select! {
            done = self.complete(&job, replay, &monitor) => done,
            () = self.report_while_wanted(&job, &monitor) => Ok(()),
        };
        if let Err(LinkError::Refused(why)) = &done {
            let fault = Some(why.clone());
            self.link
                .hand_back(HandBackRequest { job: job.id, holder: request.holder, fault })
                .await;
        }
        done
    }

    async fn complete(
        &self,
        job: &TrainingJob,
        replay: &mut Replays,
        monitor: &Monitor,
    ) -> Result<(), LinkError> {
        let candidate = match self.train(job, replay, monitor).await? {
            Ok(candidate) => candidate,
            Err(failure) => {
                return self
                    .submit(job, Outcome::Failure(failure.to_string()), monitor.report())
                    .await;
            }
        };
        let hand_in = async || {
            let net = self.link.upload(&candidate.net).await?;
            let checkpoint = self.link.upload(&candidate.checkpoint.encode_to_vec()).await?;
            let outcome = Outcome::Trained(TrainedFiles { net, checkpoint });
            self.submit(job, outcome, candidate.report(monitor)).await
        };
        match hand_in().await {
            // A coordinator that has restarted in between has deleted the uploads.
            Err(LinkError::Refused(_)) => hand_in().await,
            outcome => outcome,
        }
    }

    async fn submit(
        &self,
        job: &TrainingJob,
        outcome: Outcome,
        report: TrainingReport,
    ) -> Result<(), LinkError> {
        let request = SubmitCandidateRequest {
            job: job.id.clone(),
            report: Some(report),
            outcome: Some(outcome),
            holder: Some(self.holder.clone()),
        };
        let submit = async |transport| {
            TrainingClient::new(transport).submit_candidate(request.clone()).await
        };
        self.link.call(submit).await.map(drop)
    }

    async fn train(
        &self,
        job: &TrainingJob,
        replay: &mut Replays,
        monitor: &Monitor,
    ) -> Result<Trained, LinkError> {
        let champion = self.link.download(&job.champion).await?;
        if let Some(trainer) = self.outside.get(&job.trainer) {
            *replay = Replays::default();
            let outside = OutsideJob {
                trainer: trainer.clone(),
                job: job.clone(),
                champion,
                batches: outside::list_batches(&self.link, job).await?,
                source: self.batches(),
                runtime: tokio::runtime::Handle::current(),
                monitor: monitor.clone(),
            };
            return Ok(self.on_own_threads(monitor.clone(), move || outside.train()).await);
        }
        let checkpoint = self.checkpoint(job).await?;
        let run = job.id.clone().unwrap_or_default().run;
        let request = ListBatchesRequest { run, batches: job.batches, newest: 0 };
        let TrainingJob { learner, recipe, seed, .. } = job.clone();
        let rng = Rng::new(seed);
        let monitor = monitor.clone();
        let device = self.device;
        Ok(if learner == Network::KIND {
            let champion = Some(Network::from_bytes(&champion).map_err(unusable)?);
            replay.chess = Replay::default();
            replay.chess_archive = Cache::default();
            let games =
                replay.janggi.positions(&self.link, &self.threads, request, &monitor).await?;
            let input = mcts::TrainingInput { games, champion, checkpoint, rng, monitor, device };
            self.on_own_threads(input.monitor.clone(), move || {
                input.learn(&serde_json::from_str(&recipe)?)
            })
            .await
        } else {
            let champion = match Net::from_bytes(&champion) {
                // An outside trainer has made it, so it says nothing that Pawl's can start from.
                Err(NetError::Outside) => Net::zero(),
                read => read.map_err(unusable)?,
            };
            replay.janggi = Replay::default();
            let mut positions =
                replay.chess.positions(&self.link, &self.threads, request, &monitor).await?;
            let champion_factor =
                if calibrates(job) { positions.calibrate().factor(&job.champion) } else { 1.0 };
            let Positions { train, holdout, .. } = positions;
            let is_archive = job.rehearsal.is_some();
            let train = match job.rehearsal {
                Some(range) => {
                    // The copy of the buffer is dropped to make room for the archive's window.
                    replay.chess = Replay::default();
                    let cache = replay.chess_archive.clone();
                    self.archive(job, range, cache, &monitor).await?.into_loader(train)
                }
                None => train.into(),
            };
            let input = TrainingInput {
                train,
                holdout,
                is_archive,
                champion,
                champion_factor,
                checkpoint,
                rng,
                monitor,
                device,
            };
            self.on_own_threads(input.monitor.clone(), move || {
                chess::learn(input, &learner, &recipe)
            })
            .await
        })
    }

    async fn archive(
        &self,
        job: &TrainingJob,
        Rehearsal { positions, window }: Rehearsal,
        cache: Cache,
        monitor: &Monitor,
    ) -> Result<Archive, LinkError> {
        let run = job.id.clone().unwrap_or_default().run;
        let request = ListArchiveRequest { run, batches: job.batches, positions };
        Ok(Archive {
            source: self.batches(),
            batches: self.link.list_archive(request).await?,
            cache,
            window: window as usize,
            calibrates: calibrates(job),
            seed: job.seed,
            monitor: monitor.clone(),
        })
    }

    fn batches(&self) -> Batches {
        Batches { link: self.link.clone(), disk: self.disk.clone() }
    }

    async fn on_own_threads(
        &self,
        monitor: Monitor,
        learn: impl FnOnce() -> Trained + Send + 'static,
    ) -> Trained {
        let threads = self.threads.clone();
        let reserve = self.reserve.clone();
        let training = tokio::task::spawn_blocking(move || {
            let _cores = reserve();
            let began = Instant::now();
            let trained = threads.install(learn);
            monitor.add_core_time(began.elapsed() * threads.current_num_threads() as u32);
            trained
        });
        training.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
    }

    /// A lost checkpoint must not stop the run, so training then starts from the champion.
    async fn checkpoint(&self, job: &TrainingJob) -> Result<Option<Checkpoint>, LinkError> {
        let Some(id) = &job.checkpoint else { return Ok(None) };
        let read = match self.link.download(id).await {
            Ok(bytes) => Checkpoint::decode(&*bytes).map_err(|error| error.to_string()),
            Err(LinkError::Refused(why)) => Err(why),
            Err(error) => return Err(error),
        };
        Ok(read.inspect_err(|why| warn!("Training goes on without its checkpoint: {why}")).ok())
    }

    /// A report that does not get through is no reason to stop: the result may still count.
    async fn report_while_wanted(&self, job: &TrainingJob, monitor: &Monitor) {
        loop {
            tokio::time::sleep(REPORT_INTERVAL).await;
            let mut report = monitor.progress();
            let progress = report.progress.get_or_insert_default();
            progress.job = job.id.clone();
            progress.holder = Some(self.holder.clone());
            let renewal = TrainingClient::new(self.link.transport()).report_training(report).await;
            if renewal.is_ok_and(|renewal| !renewal.get_ref().wanted) {
                return;
            }
        }
    }
}

fn calibrates(job: &TrainingJob) -> bool {
    job.learner == crate::nnue::NAME
        && serde_json::from_str(&job.recipe).is_ok_and(|recipe: crate::NnueRecipe| recipe.calibrate)
}

fn unusable(error: impl std::error::Error) -> LinkError {
    LinkError::Refused(format!("its champion is unusable here: {error}"))
}
