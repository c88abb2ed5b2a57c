//! Playing: a worker leases a job, plays it and hands it in, on each of its threads.
//!
//! It keeps nothing that it cannot lose, and it does not know what its games are
//! for: self-play and matches look the same from here.

mod builds;
mod compat;
mod embedded;
mod engines;
mod error;
mod games;
mod heartbeat;
#[doc(hidden)]
pub mod host;
mod job;
mod nets;
mod scores;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use pawl_alphabeta::Simd;
use pawl_arena::{Cores, Fingerprint};
use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{Holder, LeaseGamesRequest, LeaseGamesResponse, TestAbilities};
use pawl_proto::versions::{NET_FORMAT, VERSION};
use pawl_proto::{Link, LinkError};
use tokio::sync::{RwLock, watch};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::warn;

use crate::builds::Builds;
pub use crate::engines::{EngineSetting, Engines, EnginesError};
use crate::error::{JobError, is_fatal};
use crate::nets::Nets;

/// How long to wait before asking again, when there was no job or the last one failed.
const IDLE_PAUSE: Duration = Duration::from_secs(1);

/// How long a draining worker waits for a coordinator that is out of reach.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(3);

/// A worker with a thread for each of its cores.
pub struct Worker {
    link: Link,
    cores: Cores,
    nets: Nets,
    engines: Arc<Engines>,
    builds: Builds,
    /// Jobs share it, and a build has it alone.
    machine: RwLock<()>,
    /// The coordinator's last notices. Each is logged only when it is new.
    notices: Mutex<Vec<String>>,
    /// How the worker describes itself when it asks for a job.
    request: LeaseGamesRequest,
    resting: watch::Receiver<bool>,
}

impl Worker {
    /// Makes a worker. This takes a moment, since it measures the engine's id and its speed.
    pub fn new(link: Link, name: String, cores: Cores) -> Self {
        let simd = Simd::best();
        let Fingerprint { engine_id, speeds, .. } = Fingerprint::take(simd);
        let request = LeaseGamesRequest {
            holder: Some(Holder::new(name)),
            engine_id,
            simd: simd.to_string(),
            threads: cores.total() as u32,
            nodes_per_second: speeds
                .iter()
                .map(|(game, speed)| (game.to_string(), *speed))
                .collect(),
            version: VERSION.to_owned(),
            net_format: NET_FORMAT,
            engines: Vec::new(),
            tests: None,
        };
        Self {
            link,
            cores,
            nets: Nets::default(),
            engines: Arc::default(),
            builds: Builds::default(),
            machine: RwLock::default(),
            notices: Mutex::default(),
            request,
            resting: watch::channel(false).1,
        }
    }

    /// Lets the worker take the jobs that ask for one of `engines`.
    pub fn with_engines(self, engines: Arc<Engines>) -> Self {
        Self { engines, ..self }
    }

    /// Makes the worker take no new jobs while `resting` is true.
    pub fn resting_while(self, resting: watch::Receiver<bool>) -> Self {
        Self { resting, ..self }
    }

    /// Works until `drain` is cancelled and the jobs in hand are done, or until the coordinator
    /// turns it away. Dropping the future abandons the jobs at once.
    pub async fn run(self, drain: CancellationToken) -> Result<(), LinkError> {
        let worker = Arc::new(self);
        let mut slots = JoinSet::new();
        for _ in 0..worker.cores.total() {
            let worker = worker.clone();
            let drain = drain.clone();
            slots.spawn(async move { worker.take_jobs(&drain).await });
        }
        while let Some(ended) = slots.join_next().await {
            ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
        }
        Ok(())
    }

    async fn take_jobs(&self, drain: &CancellationToken) -> Result<(), LinkError> {
        let lease = async || {
            self.resting.clone().wait_for(|resting| !resting).await.ok();
            let share = self.machine.read().await;
            let request = self.describe_itself().await;
            let ask =
                async |transport| WorkClient::new(transport).lease_games(request.clone()).await;
            self.link.call(ask).await.map(|reply| (reply.into_inner(), share))
        };
        while let Some(leased) = drain.run_until_cancelled(lease()).await {
            let (LeaseGamesResponse { job, scoring, build, notices }, share) = leased?;
            self.log_new_notices(notices);
            let has_work = job.is_some() || scoring.is_some() || build.is_some();
            let complete = async move {
                match (job, scoring, build) {
                    (Some(job), ..) => self.play(job).await,
                    (_, Some(scoring), _) => self.score(scoring).await,
                    (.., Some(build)) => {
                        drop(share);
                        drain.run_until_cancelled(self.build(build)).await.unwrap_or(Ok(()))
                    }
                    _ => Ok(()),
                }
            };
            let completed = tokio::select! {
                completed = complete => completed,
                () = self.drain_timed_out(drain) => break,
            };
            match completed {
                Ok(()) if has_work => continue,
                Ok(()) => {}
                Err(JobError::Link(error)) if is_fatal(&error) => return Err(error),
                Err(error) => warn!("Gave up a job: {error}"),
            }
            drain.run_until_cancelled(tokio::time::sleep(IDLE_PAUSE)).await;
        }
        Ok(())
    }

    /// A request for a job, with all that this worker can do now.
    async fn describe_itself(&self) -> LeaseGamesRequest {
        let engines = self.engines.clone();
        let engines = job::off_thread(move || engines.builds()).await;
        let building = self.builds.under_way.try_lock().is_err();
        let abilities = TestAbilities {
            repositories: self.engines.repositories(),
            built: self.builds.tests.lock().iter().copied().collect(),
            building,
            syzygy_pieces: self.engines.tablebases.as_ref().map_or(0, |tables| tables.largest()),
        };
        LeaseGamesRequest { engines, tests: Some(abilities), ..self.request.clone() }
    }

    fn log_new_notices(&self, notices: Vec<String>) {
        let mut logged = self.notices.lock();
        for notice in notices.iter().filter(|notice| !logged.contains(notice)) {
            warn!("This worker cannot take some jobs, because {notice}");
        }
        *logged = notices;
    }

    /// Returns once the worker is draining and the coordinator has stayed out of reach.
    async fn drain_timed_out(&self, drain: &CancellationToken) {
        drain.cancelled().await;
        loop {
            let was_cut_off = self.link.is_cut_off();
            tokio::time::sleep(DRAIN_TIMEOUT).await;
            if was_cut_off && self.link.is_cut_off() {
                return warn!("Dropped a job, which another worker will play");
            }
        }
    }
}
