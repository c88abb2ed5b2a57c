//! The trainer's side of the protocol: lease, fetch, train, hand in.

use std::sync::Arc;
use std::time::Duration;

use pawl_alphabeta::Net;
use pawl_games::Rng;
use pawl_proto::v1::submit_candidate_request::Outcome;
use pawl_proto::v1::training_client::TrainingClient;
use pawl_proto::v1::{
    Checkpoint, Holder, LeaseTrainingRequest, ListBatchesRequest, SubmitCandidateRequest,
    TrainedFiles, TrainingJob, TrainingReport,
};
use pawl_proto::{Link, LinkError};
use prost::Message;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tracing::warn;

use crate::Device;
use crate::lesson::{Failure, Learnt, Lesson};
use crate::monitor::Monitor;
use crate::replay::{Positions, Replay};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// Blocks until the trainer may use its threads, which it may until it drops what this returns.
pub type Reservation = Arc<dyn Fn() -> Box<dyn Send> + Send + Sync>;

/// A trainer.
pub struct Trainer {
    link: Link,
    holder: Holder,
    threads: Arc<ThreadPool>,
    device: Device,
    reserve: Reservation,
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
        Ok(Self { link, holder: Holder::new(name), threads, device, reserve })
    }

    /// Trains until the coordinator turns it away. Dropping the future abandons the job in hand.
    pub async fn run(self) -> LinkError {
        let mut replay = Replay::default();
        loop {
            match self.take_job(&mut replay).await {
                Ok(()) => {}
                Err(LinkError::Refused(why)) => warn!("Gave up training: {why}"),
                Err(error) => return error,
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    async fn take_job(&self, replay: &mut Replay) -> Result<(), LinkError> {
        let request = LeaseTrainingRequest { holder: Some(self.holder.clone()) };
        let lease =
            async |transport| TrainingClient::new(transport).lease_training(request.clone()).await;
        let Some(job) = self.link.call(lease).await?.into_inner().job else { return Ok(()) };
        let monitor = Monitor::default();
        let _stop_when_dropped = monitor.stop.clone().drop_guard();
        tokio::select! {
            done = self.complete(&job, replay, &monitor) => done,
            () = self.report_while_wanted(&job, &monitor) => Ok(()),
        }
    }

    async fn complete(
        &self,
        job: &TrainingJob,
        replay: &mut Replay,
        monitor: &Monitor,
    ) -> Result<(), LinkError> {
        let (outcome, report) = match self.train(job, replay, monitor).await? {
            Ok(learnt) => {
                let net = self.link.upload(&learnt.net.to_bytes()).await?;
                let checkpoint = self.link.upload(&learnt.checkpoint.encode_to_vec()).await?;
                (Outcome::Trained(TrainedFiles { net, checkpoint }), learnt.report(monitor))
            }
            Err(failure) => {
                let epochs = monitor.progress().epochs;
                (
                    Outcome::Failure(failure.to_string()),
                    TrainingReport { epochs, ..TrainingReport::default() },
                )
            }
        };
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
        replay: &mut Replay,
        monitor: &Monitor,
    ) -> Result<Result<Learnt, Failure>, LinkError> {
        let champion = match Net::from_bytes(&self.link.download(&job.champion).await?) {
            Ok(champion) => champion,
            Err(error) => {
                return Err(LinkError::TurnedAway(format!(
                    "its champion is unusable here: {error}"
                )));
            }
        };
        let checkpoint = self.checkpoint(job).await?;
        let run = job.id.clone().unwrap_or_default().run;
        let request = ListBatchesRequest { run, batches: job.batches, newest: 0 };
        let Positions { train, holdout } =
            replay.positions(&self.link, &self.threads, request, monitor).await?;
        let (rng, monitor) = (Rng::new(job.seed), monitor.clone());
        let lesson = Lesson {
            train: train.into(),
            holdout,
            champion,
            checkpoint,
            rng,
            monitor,
            device: self.device,
        };

        let (job, threads, reserve) = (job.clone(), self.threads.clone(), self.reserve.clone());
        let training = tokio::task::spawn_blocking(move || {
            let _cores = reserve();
            threads.install(|| lesson.learn(&job.learner, &job.recipe))
        });
        Ok(training.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())))
    }

    /// A checkpoint that is lost costs what it knew, but must not stop the run.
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
            (progress.job, progress.holder) = (job.id.clone(), Some(self.holder.clone()));
            let renewal = TrainingClient::new(self.link.transport()).report_training(report).await;
            if renewal.is_ok_and(|renewal| !renewal.get_ref().wanted) {
                return;
            }
        }
    }
}
