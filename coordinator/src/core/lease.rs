//! Who holds a job, and until when. Leases live in memory only.

use std::time::Duration;

use pawl_proto::v1::Holder;

/// After a restart, holders have this long to report before their jobs go to others.
const RESTART_GRACE: Duration = Duration::from_secs(3);

pub(super) struct Lease {
    /// The holder's process, unless a restart has forgotten it.
    process: Option<u64>,
    /// The progress that it last reported.
    done: u64,
    expires: Duration,
}

impl Lease {
    pub(super) fn new(holder: &Holder, expires: Duration) -> Self {
        Self { process: Some(holder.process), done: 0, expires }
    }

    pub(super) fn after_restart() -> Self {
        Self { process: None, done: 0, expires: RESTART_GRACE }
    }

    pub(super) fn has_lapsed(&self, now: Duration) -> bool {
        now >= self.expires
    }

    /// Whoever let the lease lapse must wait for another `length`, so that others get the job first.
    pub(super) fn may_pass_to(&self, holder: &Holder, now: Duration, length: Duration) -> bool {
        let wait = if self.process == Some(holder.process) { length } else { Duration::ZERO };
        now >= self.expires + wait
    }

    /// Being alive is not enough: the holder must have got further.
    pub(super) fn renew(&mut self, holder: &Holder, done: u64, expires: Duration) {
        if self.process.is_none_or(|process| process == holder.process) && done > self.done {
            *self = Self { process: Some(holder.process), done, expires };
        }
    }
}
