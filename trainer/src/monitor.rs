//! The line between the thread that trains and the task that reports on it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pawl_proto::v1::{Epoch, TrainingProgress};
use tokio_util::sync::CancellationToken;

use crate::lesson::Failure;

#[derive(Clone, Default)]
pub(crate) struct Monitor {
    progress: Arc<Mutex<TrainingProgress>>,
    /// The file of the newest, until it is taken.
    net: Arc<Mutex<Option<Vec<u8>>>>,
    pub(crate) stop: CancellationToken,
}

impl Monitor {
    pub(crate) fn begin(&self, step: &str, total: usize) {
        let mut progress = self.lock();
        (progress.step, progress.step_done, progress.step_total) = (step.into(), 0, total as u64);
    }

    /// Counts one unit of the current step, and fails if the work has been called off.
    pub(crate) fn advance(&self) -> Result<(), Failure> {
        self.lock().step_done += 1;
        self.renew()
    }

    /// Counts work that keeps the lease but is no unit of the step, and fails likewise.
    pub(crate) fn renew(&self) -> Result<(), Failure> {
        self.lock().progress.get_or_insert_default().done += 1;
        if self.stop.is_cancelled() { Err(Failure::CalledOff) } else { Ok(()) }
    }

    pub(crate) fn add_epoch(&self, epoch: Epoch, net: Vec<u8>) {
        self.offer_net(net);
        self.lock().epochs.push(epoch);
    }

    pub(crate) fn offer_net(&self, net: Vec<u8>) {
        *self.net.lock().unwrap_or_else(PoisonError::into_inner) = Some(net);
    }

    pub(crate) fn take_net(&self) -> Option<Vec<u8>> {
        self.net.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    pub(crate) fn progress(&self) -> TrainingProgress {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, TrainingProgress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
