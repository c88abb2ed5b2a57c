//! What all jobs have in common: a thread does the work, while its progress keeps the lease.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use pawl_alphabeta::Limits;
use pawl_arena::{Abandoned, AnyNetError, TimeControlError};
use pawl_games::UnknownGame;
use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{Conditions, JobRef, Progress};
use pawl_proto::{LinkError, MalformedRecord};
use tokio_util::sync::CancellationToken;

use crate::{EnginesError, Worker};

#[derive(Debug, thiserror::Error)]
pub(crate) enum JobError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error(transparent)]
    Game(#[from] UnknownGame),
    #[error("a net is unusable: {0}")]
    Net(#[from] AnyNetError),
    #[error("a player has neither a net nor an engine")]
    NoNet,
    #[error("an opening or a game is unusable: {0}")]
    Record(#[from] MalformedRecord),
    #[error("its batch is unreadable: {0}")]
    Batch(#[from] prost::DecodeError),
    #[error("its time control is unreadable: {0}")]
    Clock(#[from] TimeControlError),
    #[error(transparent)]
    Engines(#[from] EnginesError),
    #[error(transparent)]
    Abandoned(#[from] Abandoned),
}

/// The line between the thread that works and the task that reports on it.
pub(crate) struct Pulse {
    searches: AtomicU64,
    stop: CancellationToken,
    interval: Duration,
    /// Whether time alone is progress. A move on a clock may outlast a lease, but never its clock.
    is_timed: bool,
}

impl Pulse {
    pub(crate) fn new(report_millis: u32, is_timed: bool) -> Self {
        let interval = Duration::from_millis(report_millis.into());
        Self { searches: 0.into(), stop: CancellationToken::new(), interval, is_timed }
    }

    /// Counts a search that is about to begin, and says whether it is still wanted.
    pub(crate) fn beat(&self) -> bool {
        self.searches.fetch_add(1, Relaxed);
        !self.stop.is_cancelled()
    }
}

impl Worker {
    /// The result of `work`, unless the coordinator withdraws the job first.
    pub(crate) async fn while_wanted<T: Send + 'static>(
        &self,
        job: &Option<JobRef>,
        pulse: Pulse,
        work: impl FnOnce(&Pulse) -> Result<T, JobError> + Send + 'static,
    ) -> Result<Option<T>, JobError> {
        let (_stop_when_dropped, pulse) = (pulse.stop.clone().drop_guard(), Arc::new(pulse));
        let working = tokio::task::spawn_blocking({
            let pulse = pulse.clone();
            move || work(&pulse)
        });
        tokio::select! {
            done = working => done.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())).map(Some),
            () = self.report_while_wanted(job, &pulse) => Ok(None),
        }
    }

    /// A report that does not get through is no reason to stop: the result may still count.
    async fn report_while_wanted(&self, job: &Option<JobRef>, pulse: &Pulse) {
        loop {
            tokio::time::sleep(pulse.interval).await;
            let done = pulse.searches.fetch_add(pulse.is_timed.into(), Relaxed);
            let progress = Progress { job: job.clone(), holder: self.request.holder.clone(), done };
            let renewal = WorkClient::new(self.link.transport()).report_progress(progress).await;
            if renewal.is_ok_and(|renewal| !renewal.get_ref().wanted) {
                return;
            }
        }
    }
}

pub(crate) fn limits_of(conditions: Conditions) -> Limits {
    Limits::nodes(conditions.soft_nodes, conditions.hard_nodes)
}

pub(crate) fn table_bytes(conditions: Conditions) -> usize {
    (conditions.table_kib as usize) << 10
}
