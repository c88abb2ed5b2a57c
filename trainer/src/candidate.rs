//! What every learner gives back.

use pawl_alphabeta::Net;
use pawl_proto::v1::{Checkpoint, TrainingReport};

use crate::monitor::Monitor;

pub(crate) struct Candidate<N = Net> {
    pub(crate) net: N,
    pub(crate) checkpoint: Checkpoint,
    pub(crate) train_positions: usize,
    pub(crate) holdout_positions: usize,
}

impl<N> Candidate<N> {
    pub(crate) fn report(&self, monitor: &Monitor) -> TrainingReport {
        TrainingReport {
            train_positions: self.train_positions as u64,
            holdout_positions: self.holdout_positions as u64,
            ..monitor.report()
        }
    }
}
