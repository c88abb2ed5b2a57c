//! The time, as the core is told it.

use std::time::Duration;

/// After a start, workers and trainers have this long to call before they are taken to be gone.
pub(crate) const STARTUP_GRACE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    /// The time since the core was restored.
    pub(crate) now: Duration,
    /// The time since 1970, which is only shown and decides nothing.
    pub(crate) date: Duration,
    /// The time that the run has spent neither stopped nor paused.
    pub(crate) running_time: Duration,
}
