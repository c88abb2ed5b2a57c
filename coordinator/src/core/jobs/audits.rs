//! Jobs that are audits. Games and scores are pure functions of their job, so two workers that are
//! given the same one must hand in the same result. The first result that two workers share is the truth.

use std::time::Duration;

use pawl_proto::ids::WorkerName;
use pawl_proto::v1::Audits;

use super::job::{AuditResult, Task};
use super::{Group, Jobs};
use crate::core::journal::Journal;

/// A worker that has no peer to check it would pile audits up without end.
pub(crate) const MAX_WAITING_AUDITS: usize = 32;
/// If this many workers all disagree, one more will settle nothing.
const MAX_RESULTS: usize = 6;

/// What the results of an audit show.
pub(crate) enum AuditOutcome {
    Settled {
        truth: String,
        right: Vec<WorkerName>,
        wrong: Vec<WorkerName>,
    },
    /// No two agree, and another worker is needed.
    Disputed(Vec<WorkerName>),
    /// No two agree, and there are too many.
    Hopeless(Vec<WorkerName>),
}

/// Only the last of `results` can be the first to agree with another.
pub(crate) fn weigh(results: &[AuditResult]) -> AuditOutcome {
    let workers = |wanted: &dyn Fn(&AuditResult) -> bool| -> Vec<_> {
        results.iter().filter(|each| wanted(each)).map(|each| each.worker.clone()).collect()
    };
    let truth = results.last().map(|latest| latest.digest.clone()).unwrap_or_default();
    let right = workers(&|result| result.digest == truth);
    if right.len() > 1 {
        AuditOutcome::Settled { right, wrong: workers(&|result| result.digest != truth), truth }
    } else if results.len() < MAX_RESULTS {
        AuditOutcome::Disputed(workers(&|_| true))
    } else {
        AuditOutcome::Hopeless(workers(&|_| true))
    }
}

impl Jobs {
    /// Opens an audit of the `first` result of `task`, unless too many of that worker's wait.
    ///
    /// Of those, the ones with the lowest lots are kept. So they are a random sample of all its jobs,
    /// however late another worker comes.
    pub(crate) fn sample(
        &mut self,
        task: Task,
        first: AuditResult,
        now: Duration,
        journal: &mut Journal,
    ) {
        let audits = self.of(Group::AuditsOf(first.worker.clone()));
        let waiting = audits.filter_map(|job| match &job.results[..] {
            [only] if !job.is_held_at(now) => Some((only.lot, job.id)),
            _ => None,
        });
        let waiting: Vec<_> = waiting.collect();
        if waiting.len() >= MAX_WAITING_AUDITS {
            match waiting.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((highest, id)) if highest > first.lot => drop(self.close(id, journal)),
                _ => return,
            }
        }
        self.issue_audit(task, vec![first], journal);
    }

    /// The audits of `worker` that are not settled.
    pub(crate) fn open_audits(&self, worker: &WorkerName) -> Audits {
        let mut audits = Audits::default();
        for job in self.of(Group::AuditsOf(worker.clone())) {
            match job.results.len() {
                1 => audits.pending += 1,
                _ => audits.disputed += 1,
            }
        }
        audits
    }

    /// What a quarantined worker handed in must not help to convict another.
    pub(crate) fn strike_results_of(&mut self, worker: &WorkerName, journal: &mut Journal) {
        let audits: Vec<_> = self.index.group(Group::AuditsOf(worker.clone())).collect();
        for id in audits {
            let Some(mut job) = self.close(id, journal) else { continue };
            job.results.retain(|result| result.worker != *worker);
            if job.is_audit() {
                job.save(journal);
                self.insert(job);
            }
        }
    }
}
