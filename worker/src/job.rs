//! What all jobs have in common: a thread does the work, while its progress keeps the lease.

use std::sync::Arc;

use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{HandBackRequest, JobRef, Progress};

use crate::Worker;
use crate::engines::EnginesError;
use crate::error::{JobError, is_fatal};
use crate::heartbeat::Heartbeat;

impl Worker {
    /// The result of `work`, unless the coordinator withdraws the job first.
    pub(crate) async fn while_wanted<T: Send + 'static>(
        &self,
        job: &Option<JobRef>,
        heartbeat: Heartbeat,
        work: impl FnOnce(&Heartbeat) -> Result<T, JobError> + Send + 'static,
    ) -> Result<Option<T>, JobError> {
        let _stop_when_dropped = heartbeat.stop.clone().drop_guard();
        let heartbeat = Arc::new(heartbeat);
        let working = off_thread({
            let heartbeat = heartbeat.clone();
            move || work(&heartbeat)
        });
        tokio::select! {
            done = working => done.map(Some),
            () = self.report_while_wanted(job, &heartbeat) => Ok(None),
        }
    }

    /// Hands `job` back, unless the `error` has ended this worker's link. It gives the error again.
    pub(crate) async fn hand_back(&self, job: Option<JobRef>, error: JobError) -> JobError {
        let fault = match &error {
            JobError::Link(lost) if is_fatal(lost) => return error,
            JobError::Engines(EnginesError::BuildIsGone(_)) => None,
            other => Some(other.to_string()),
        };
        self.link
            .hand_back(HandBackRequest { job, holder: self.request.holder.clone(), fault })
            .await;
        error
    }

    /// A report that does not get through is no reason to stop: the result may still count.
    async fn report_while_wanted(&self, job: &Option<JobRef>, heartbeat: &Heartbeat) {
        loop {
            tokio::time::sleep(heartbeat.interval).await;
            let done = heartbeat.progress();
            let progress = Progress { job: job.clone(), holder: self.request.holder.clone(), done };
            let renewal = WorkClient::new(self.link.transport()).report_progress(progress).await;
            if renewal.is_ok_and(|renewal| !renewal.get_ref().wanted) {
                return;
            }
        }
    }
}

/// Does `work` on a thread that may block. If the future is dropped, the work goes on unwatched.
pub(crate) async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(done) => done,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and is about to drop this future.
        Err(_) => std::future::pending().await,
    }
}
