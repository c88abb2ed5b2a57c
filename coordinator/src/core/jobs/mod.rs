//! The open jobs: who holds each, and when it passes to another.

mod audits;
mod index;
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
pub(crate) use self::index::Group;
use self::index::Index;
pub(super) use self::job::{Applicant, Claim, LATENESS, Scoring, Task};
pub(crate) use self::job::{AuditResult, Job, Training};
use self::lease::Lease;
use super::config::Config;
use super::games::Kind;
use super::journal::Journal;
use super::records::{Damaged, Key, Records, Table};

/// A job whose lease has run out this often probably ends whoever takes it.
pub(super) const MAX_LAPSES: u32 = 5;
/// For all the threads of all the processes that go by one name. A worker could claim any number of those.
pub(crate) const MAX_LEASES: usize = 2048;
/// Each job reports this often, or less in a fleet so large that this many would come each second.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);
const MAX_REPORTS_PER_SECOND: f64 = 500.0;
/// Each result is a file that must be synced, so jobs grow longer before more than this many end in a second.
const MAX_RESULTS_PER_SECOND: f64 = 300.0;

/// The jobs that have no result yet.
pub(crate) struct Jobs {
    open: BTreeMap<JobId, Job>,
    index: Index,
}

impl Jobs {
    /// A job whose record names no engine is for the one with `engine_id`.
    pub(super) fn restore(records: &impl Records, engine_id: &str) -> Result<Self, Damaged> {
        let mut jobs = Self { open: BTreeMap::new(), index: Index::default() };
        for stored in records.newest_first(Table::Job) {
            jobs.insert(Job::restore(stored?, engine_id)?);
        }
        Ok(jobs)
    }

    pub(crate) fn get(&self, id: JobId) -> Option<&Job> {
        self.open.get(&id)
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Job> {
        self.open.values()
    }

    /// Oldest first.
    pub(crate) fn of(&self, group: Group) -> impl Iterator<Item = &Job> + use<'_> {
        self.index.group(group).map(|id| &self.open[&id])
    }

    /// Among these are all the jobs that `applicant` could claim. Urgent ones come first, and then the oldest.
    pub(super) fn claimable_by(&self, applicant: Applicant) -> impl Iterator<Item = &Job> {
        self.index.claimable_by(applicant).map(|id| &self.open[&id])
    }

    pub(super) fn advance_to(&mut self, now: Duration) {
        self.index.advance_to(now);
    }

    pub(super) fn report_interval(&self, lease_length: Duration) -> Duration {
        let crowded = Duration::from_secs_f64(self.open.len() as f64 / MAX_REPORTS_PER_SECOND);
        REPORT_INTERVAL.max(crowded).min(lease_length / 4)
    }

    /// How long a job should take if none of the run's tests waits for it.
    pub(super) fn usual_seconds(&self, config: &Config) -> f64 {
        let crowded = self.index.count_secure() as f64 / MAX_RESULTS_PER_SECOND;
        config.policy.jobs.seconds.max(crowded)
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
        self.insert(job);
        id
    }

    pub(super) fn lease(
        &mut self,
        id: JobId,
        holder: &Holder,
        now: Duration,
        config: &Config,
        journal: &mut Journal,
    ) {
        let usual_seconds = self.usual_seconds(config);
        self.change_lease(id, |job| {
            let is_short = job
                .games()
                .is_some_and(|games| !matches!(games.kind, Kind::SelfPlay | Kind::Match));
            let seconds = if is_short || job.is_urgent() {
                config.policy.jobs.seconds
            } else {
                usual_seconds
            };
            let due = now + Duration::from_secs_f64(LATENESS * seconds);
            job.lease = Some(Lease::new(holder, now, now + config.lease_length(), due));
            job.holders.retain(|name| name.0 != holder.name);
            job.holders.push(WorkerName(holder.name.clone()));
            job.save(journal);
        });
    }

    /// Holds a scoring job to the engine of its first holder. It is stored when the job is leased.
    pub(super) fn pin_scoring(&mut self, id: JobId, engine_id: &str) {
        if let Some(Job { task: Task::Scoring(scoring), .. }) = self.open.get_mut(&id) {
            engine_id.clone_into(&mut scoring.engine_id);
        }
    }

    /// The change is stored when the job is leased.
    pub(super) fn change_training(&mut self, id: JobId, change: impl FnOnce(&mut Training)) {
        if let Some(Job { task: Task::Training(training), .. }) = self.open.get_mut(&id) {
            change(training);
        }
    }

    /// Extends the lease if its holder has got further.
    pub(super) fn renew(&mut self, id: JobId, holder: &Holder, done: u64, expires: Duration) {
        self.change_lease(id, |job| {
            job.lease.iter_mut().for_each(|lease| lease.renew(holder, done, expires));
        });
    }

    /// The count is stored when the job is next leased.
    pub(super) fn count_lapse(&mut self, id: JobId) {
        self.open.entry(id).and_modify(|job| job.lapses += 1);
    }

    /// Frees a job whose holder will not do it.
    pub(super) fn release(&mut self, id: JobId) {
        self.change_lease(id, |job| job.lease = None);
    }

    /// Lets the lease of a holder that has failed at its job run out at once.
    pub(super) fn expire(&mut self, id: JobId, now: Duration) {
        self.change_lease(id, |job| job.lease.iter_mut().for_each(|lease| lease.expire(now)));
    }

    /// Frees the jobs that `worker` holds. A trainer of the same name keeps its own.
    pub(super) fn revoke_leases_of(&mut self, worker: &WorkerName) {
        for id in self.ids(|job| job.training().is_none() && job.holders.last() == Some(worker)) {
            self.release(id);
        }
    }

    pub(super) fn close(&mut self, id: JobId, journal: &mut Journal) -> Option<Job> {
        journal.delete(Key::numbered(Table::Job, id.0));
        self.open.remove(&id).inspect(|job| self.index.remove(job))
    }

    pub(super) fn withdraw(&mut self, unwanted: impl Fn(&Job) -> bool, journal: &mut Journal) {
        for id in self.ids(unwanted) {
            self.close(id, journal);
        }
    }

    pub(super) fn ids(&self, wanted: impl Fn(&Job) -> bool) -> Vec<JobId> {
        self.iter().filter(|job| wanted(job)).map(|job| job.id).collect()
    }

    fn insert(&mut self, job: Job) {
        self.index.insert(&job);
        self.open.insert(job.id, job);
    }

    fn change_lease(&mut self, id: JobId, change: impl FnOnce(&mut Job)) {
        if let Some(job) = self.open.get_mut(&id) {
            self.index.remove_lease(job);
            change(job);
            self.index.insert_lease(job);
        }
    }
}
