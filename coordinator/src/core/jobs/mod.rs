//! The open jobs: who holds each, and when it passes to another.

mod audits;
mod job;
mod lease;
mod stored;

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_proto::ids::{JobId, WorkerName};
use pawl_proto::v1::Holder;

#[cfg(test)]
pub(super) use self::audits::MAX_WAITING_AUDITS;
pub(super) use self::audits::{AuditOutcome, weigh};
pub(crate) use self::job::AuditResult;
pub(super) use self::job::{Applicant, Claim, Job, LATENESS, Scoring, Task};
use self::lease::Lease;
use super::journal::Journal;
use super::records::{Damaged, Key, Records, Table};

/// A job whose lease has run out this often probably ends whoever takes it.
pub(super) const MAX_LAPSES: u32 = 5;
/// For all the threads of all the processes that go by one name. A worker could claim any number of those.
pub(crate) const MAX_LEASES: usize = 2048;
/// Each job reports this often, or less in a fleet so large that this many would come each second.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);
const MAX_REPORTS_PER_SECOND: f64 = 500.0;

/// The jobs that have no result yet.
pub(crate) struct Jobs(BTreeMap<JobId, Job>);

impl Jobs {
    pub(super) fn restore(records: &impl Records) -> Result<Self, Damaged> {
        let jobs = records.newest_first(Table::Job).map(|stored| Job::restore(stored?));
        jobs.map(|job| job.map(|job| (job.id, job))).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn get(&self, id: JobId) -> Option<&Job> {
        self.0.get(&id)
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Job> {
        self.0.values()
    }

    /// The open training job, and its learner.
    pub(crate) fn training(&self) -> Option<(&Job, &str)> {
        self.iter().find_map(|job| Some((job, job.learner()?)))
    }

    pub(super) fn report_interval(&self, lease_length: Duration) -> Duration {
        let crowded = Duration::from_secs_f64(self.0.len() as f64 / MAX_REPORTS_PER_SECOND);
        REPORT_INTERVAL.max(crowded).min(lease_length / 4)
    }

    /// Opens a job that nobody holds yet.
    pub(super) fn issue(&mut self, task: Task, journal: &mut Journal) -> JobId {
        self.issue_audit(task, Vec::new(), journal)
    }

    /// The same for a task of which others have handed in `results`.
    pub(super) fn issue_audit(
        &mut self,
        task: Task,
        results: Vec<AuditResult>,
        journal: &mut Journal,
    ) -> JobId {
        let id = JobId(journal.next_serial());
        let job = Job { id, task, results, holders: Vec::new(), lapses: 0, lease: None };
        job.save(journal);
        self.0.insert(id, job);
        id
    }

    pub(super) fn lease(
        &mut self,
        id: JobId,
        holder: &Holder,
        now: Duration,
        length: Duration,
        journal: &mut Journal,
    ) {
        let Some(job) = self.0.get_mut(&id) else { return };
        job.lease = Some(Lease::new(holder, now, length));
        job.holders.retain(|name| name.0 != holder.name);
        job.holders.push(WorkerName(holder.name.clone()));
        job.save(journal);
    }

    /// Extends the lease if its holder has got further.
    pub(super) fn renew(&mut self, id: JobId, holder: &Holder, done: u64, expires: Duration) {
        if let Some(lease) = self.0.get_mut(&id).and_then(|job| job.lease.as_mut()) {
            lease.renew(holder, done, expires);
        }
    }

    /// The count is stored when the job is next leased.
    pub(super) fn count_lapse(&mut self, id: JobId) {
        self.0.entry(id).and_modify(|job| job.lapses += 1);
    }

    /// Frees a job whose holder will not do it.
    pub(super) fn release(&mut self, id: JobId) {
        self.0.entry(id).and_modify(|job| job.lease = None);
    }

    /// Frees the jobs that `worker` holds. A trainer of the same name keeps its own.
    pub(super) fn revoke_leases_of(&mut self, worker: &WorkerName) {
        for job in self.0.values_mut().filter(|job| job.learner().is_none()) {
            if job.holders.last() == Some(worker) {
                job.lease = None;
            }
        }
    }

    pub(super) fn close(&mut self, id: JobId, journal: &mut Journal) -> Option<Job> {
        journal.delete(Key::numbered(Table::Job, id.0));
        self.0.remove(&id)
    }

    pub(super) fn withdraw(&mut self, unwanted: impl Fn(&Job) -> bool, journal: &mut Journal) {
        for (id, _) in self.0.extract_if(.., |_, job| unwanted(job)) {
            journal.delete(Key::numbered(Table::Job, id.0));
        }
    }
}
