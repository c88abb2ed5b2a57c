//! The state that the training thread shares with the task that reports on it.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use pawl_proto::v1::{Epoch, TrainingProgress, TrainingReport};
use tokio_util::sync::CancellationToken;

use crate::failure::Failure;

#[derive(Clone, Default)]
pub(crate) struct Monitor {
    progress: Arc<Mutex<TrainingProgress>>,
    /// The file of the newest net, until it is taken.
    net: Arc<Mutex<Option<Vec<u8>>>>,
    /// The last lines that an outside trainer has printed.
    output: Arc<Mutex<Vec<String>>>,
    /// The time that the training has taken, times its threads.
    core_time: Arc<Mutex<Duration>>,
    pub(crate) stop: CancellationToken,
}

impl Monitor {
    pub(crate) fn begin(&self, step: &str, total: usize) {
        let mut progress = self.progress.lock();
        progress.step = step.into();
        progress.step_done = 0;
        progress.step_total = total as u64;
    }

    /// Counts one unit of the current step, and fails if the training has been cancelled.
    pub(crate) fn advance(&self) -> Result<(), Failure> {
        self.progress.lock().step_done += 1;
        self.renew()
    }

    /// Counts work that renews the lease but is not a unit of the step. It also fails if the
    /// training has been cancelled.
    pub(crate) fn renew(&self) -> Result<(), Failure> {
        self.progress.lock().progress.get_or_insert_default().done += 1;
        if self.stop.is_cancelled() { Err(Failure::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn add_epoch(&self, epoch: Epoch, net: Vec<u8>) {
        self.publish_net(net);
        self.progress.lock().epochs.push(epoch);
    }

    pub(crate) fn publish_net(&self, net: Vec<u8>) {
        *self.net.lock() = Some(net);
    }

    pub(crate) fn take_net(&self) -> Option<Vec<u8>> {
        self.net.lock().take()
    }

    pub(crate) fn keep_output(&self, lines: Vec<String>) {
        *self.output.lock() = lines;
    }

    pub(crate) fn add_core_time(&self, time: Duration) {
        *self.core_time.lock() += time;
    }

    /// What there is to say of the training, whether or not it gives a candidate.
    pub(crate) fn report(&self) -> TrainingReport {
        let output = self.output.lock().clone();
        let core_millis = self.core_time.lock().as_millis() as u64;
        TrainingReport {
            epochs: self.progress().epochs,
            output,
            core_millis,
            ..TrainingReport::default()
        }
    }

    pub(crate) fn progress(&self) -> TrainingProgress {
        self.progress.lock().clone()
    }
}
