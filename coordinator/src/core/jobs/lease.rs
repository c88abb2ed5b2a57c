//! Who holds a job, and until when. Leases live in memory only.

use std::time::Duration;

use pawl_proto::v1::Holder;

/// After a restart, holders have this long to report before their jobs go to others.
const RESTART_GRACE: Duration = Duration::from_secs(3);

pub(super) struct Lease {
    /// The holder's process, unless a restart has forgotten it.
    process: Option<u64>,
    /// When it was given, unless that was before a restart.
    began: Option<Duration>,
    /// The progress that its holder last reported.
    done: u64,
    expires: Duration,
    /// Its job is not late before this time.
    due: Duration,
}

impl Lease {
    pub(super) fn new(holder: &Holder, now: Duration, expires: Duration, due: Duration) -> Self {
        Self { process: Some(holder.process), began: Some(now), done: 0, expires, due }
    }

    pub(super) fn after_restart() -> Self {
        Self { process: None, began: None, done: 0, expires: RESTART_GRACE, due: Duration::ZERO }
    }

    /// The earliest time at which another may claim its job.
    pub(super) fn secure_until(&self, may_be_raced: bool) -> Duration {
        if may_be_raced { self.expires.min(self.due) } else { self.expires }
    }

    pub(super) fn expire(&mut self, now: Duration) {
        self.expires = self.expires.min(now);
    }

    pub(super) fn is_held_by(&self, holder: &Holder) -> bool {
        self.process == Some(holder.process)
    }

    pub(super) fn has_lapsed(&self, now: Duration) -> bool {
        now >= self.expires
    }

    pub(super) fn age(&self, now: Duration) -> Option<Duration> {
        self.began.map(|began| now - began)
    }

    /// Being alive is not enough: the holder must have got further.
    pub(super) fn renew(&mut self, holder: &Holder, done: u64, expires: Duration) {
        if self.process.is_none_or(|process| process == holder.process) && done > self.done {
            *self = Self { process: Some(holder.process), done, expires, ..*self };
        }
    }
}
