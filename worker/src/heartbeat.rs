//! The state that a job's thread shares with the task that reports its progress.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

pub(crate) struct Heartbeat {
    searches: AtomicU64,
    pub(crate) stop: CancellationToken,
    pub(crate) interval: Duration,
    /// Whether time alone is progress. A move on a clock, or an outside engine's start, may outlast a
    /// lease, but has a time limit of its own.
    is_timed: bool,
}

impl Heartbeat {
    pub(crate) fn new(report_millis: u32, is_timed: bool) -> Self {
        let interval = Duration::from_millis(report_millis.into());
        Self { searches: 0.into(), stop: CancellationToken::new(), interval, is_timed }
    }

    /// Counts a search that is about to begin, and says whether it is still wanted.
    pub(crate) fn beat(&self) -> bool {
        self.searches.fetch_add(1, Relaxed);
        !self.stop.is_cancelled()
    }

    /// The count for the next report. In a timed job, each report raises it.
    pub(crate) fn progress(&self) -> u64 {
        self.searches.fetch_add(self.is_timed.into(), Relaxed)
    }
}
