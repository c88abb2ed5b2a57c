//! Jobs that are audits. Games and scores are pure functions of their job, so two workers that are
//! given the same one must hand in the same result. The first result that two workers share is the truth.

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_proto::ids::WorkerName;
use pawl_proto::v1::Audits;

use super::Jobs;
use super::job::{AuditResult, Job, Task};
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
        let waiting = self.iter().filter_map(|job| match &job.results[..] {
            [only] if only.worker == first.worker && !job.is_held_at(now) => {
                Some((only.lot, job.id))
            }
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

    /// Each worker's audits that are not settled.
    pub(crate) fn open_audits(&self) -> BTreeMap<&WorkerName, Audits> {
        let mut open = BTreeMap::<_, Audits>::new();
        for Job { results, .. } in self.iter() {
            for result in results {
                let audits = open.entry(&result.worker).or_default();
                match results.len() {
                    1 => audits.pending += 1,
                    _ => audits.disputed += 1,
                }
            }
        }
        open
    }

    /// What a quarantined worker handed in must not help to convict another.
    pub(crate) fn strike_results_of(&mut self, worker: &WorkerName, journal: &mut Journal) {
        let is_its = |result: &AuditResult| result.worker == *worker;
        self.withdraw(|job| matches!(&job.results[..], [only] if is_its(only)), journal);
        for job in self.0.values_mut().filter(|job| job.results.iter().any(is_its)) {
            job.results.retain(|result| !is_its(result));
            job.save(journal);
        }
    }
}
