//! The coordinator's decisions, as a pure state machine.
//!
//! Each method takes an event and leaves [`Effects`], which the caller must make durable before it
//! passes on any answer. The time comes in through [`Core::advance_to`]. There is no I/O here, so
//! tests run whole runs, crashes included, on a virtual clock.

mod buffer;
mod games;
mod gates;
mod lease;
mod matches;
mod records;
mod restore;
mod roster;
mod schedule;
mod status;
#[cfg(test)]
mod tests;
mod training;

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_games::GameKind;
use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    Holder, JobRef, NetInfo, Progress, StoredGeneration, StoredJob, StoredRun, TrainingProgress,
};
use pawl_rating::Estimate;

pub(crate) use self::games::Played;
pub(crate) use self::records::{Damaged, Effects, Key, Records, Table};
pub(crate) use self::restore::{Terms, stored_run};
pub(crate) use self::training::Trained;
use self::{buffer::Buffer, lease::Lease, matches::Match, roster::Roster, schedule::Schedule};

pub(crate) struct Core {
    terms: Terms,
    game: GameKind,
    run: StoredRun,
    champion: NetInfo,
    schedule: Schedule,
    /// The decided generations; generation `n` is at index `n - 1`.
    generations: Vec<StoredGeneration>,
    /// The rating of each generation, from generation 0.
    ratings: Vec<Option<Estimate>>,
    /// Matches that have no verdict yet, by number.
    matches: BTreeMap<u64, Match>,
    /// Jobs that have no result yet, by number.
    jobs: BTreeMap<u64, Job>,
    buffer: Buffer,
    roster: Roster,
    trainer_progress: Option<TrainingProgress>,
    /// Jobs of matches that were issued since the last one of self-play.
    match_streak: u32,
    /// The time since the core was restored.
    now: Duration,
    /// The run's running time when the core was restored.
    earlier_time: Duration,
    effects: Effects,
}

struct Job {
    task: Task,
    lease: Lease,
}

impl Core {
    pub(crate) fn advance_to(&mut self, now: Duration) {
        self.now = now;
    }

    /// What has changed since this was last called.
    pub(crate) fn take_effects(&mut self) -> Effects {
        if !self.effects.writes.is_empty() {
            self.save_state();
        }
        std::mem::take(&mut self.effects)
    }

    pub(crate) fn run_id(&self) -> &str {
        &self.run.id
    }

    pub(crate) fn champion(&self) -> &NetInfo {
        &self.champion
    }

    /// Whether the generations that were asked for are decided and rated.
    pub(crate) fn is_finished(&self) -> bool {
        self.is_finishing() && self.matches.values().all(Match::is_gate)
    }

    /// Renews a lease whose holder has got further, and says whether the job is still wanted.
    pub(crate) fn note_progress(&mut self, progress: &Progress) -> bool {
        let (now, length) = (self.now, self.lease_length());
        let (Some(number), Some(holder)) = (self.open_job(&progress.job), &progress.holder) else {
            return false;
        };
        self.roster.hear_from(&holder.name, now);
        self.jobs.entry(number).and_modify(|job| {
            job.lease.renew(holder, progress.done, now + length);
        });
        true
    }

    fn is_finishing(&self) -> bool {
        self.terms.generations.is_some_and(|last| self.generations.len() >= last as usize)
    }

    fn next_generation(&self) -> u32 {
        self.generations.len() as u32 + 1
    }

    fn running_time(&self) -> Duration {
        self.earlier_time + self.now
    }

    fn lease_length(&self) -> Duration {
        Duration::from_secs_f64(self.terms.policy.jobs.lease_seconds)
    }

    fn next_serial(&mut self) -> u64 {
        self.run.serial += 1;
        self.run.serial
    }

    fn job_ref(&self, number: u64) -> JobRef {
        JobRef { run: self.run.id.clone(), number }
    }

    /// The number of `job`, if it belongs to this run and has no result yet.
    fn open_job(&self, job: &Option<JobRef>) -> Option<u64> {
        let job = job.as_ref()?;
        (job.run == self.run.id && self.jobs.contains_key(&job.number)).then_some(job.number)
    }

    fn issue_job(&mut self, task: Task, holder: &Holder) -> u64 {
        let number = self.next_serial();
        let stored = StoredJob { number, task: Some(task.clone()) };
        self.effects.put(Key::numbered(Table::Job, number), &stored);
        let lease = Lease::new(holder, self.now + self.lease_length());
        self.jobs.insert(number, Job { task, lease });
        number
    }

    /// Gives `holder` the oldest job of a kind that it can do whose lease has run out.
    fn take_over_job(&mut self, holder: &Holder, can_do: impl Fn(&Task) -> bool) -> Option<u64> {
        let (now, length) = (self.now, self.lease_length());
        let mut jobs = self.jobs.iter_mut();
        let (&number, job) =
            jobs.find(|(_, job)| can_do(&job.task) && job.lease.may_pass_to(holder, now, length))?;
        job.lease = Lease::new(holder, now + length);
        Some(number)
    }

    fn close_job(&mut self, number: u64) -> Option<Task> {
        self.effects.delete(Key::numbered(Table::Job, number));
        self.jobs.remove(&number).map(|job| job.task)
    }

    fn withdraw_jobs(&mut self, unwanted: impl Fn(&Job) -> bool) {
        for (number, _) in self.jobs.extract_if(.., |_, job| unwanted(job)) {
            self.effects.delete(Key::numbered(Table::Job, number));
        }
    }

    fn save_state(&mut self) {
        self.run.champion = Some(self.champion.clone());
        self.run.schedule = Some(self.schedule.stored());
        self.run.running_millis = self.running_time().as_millis() as u64;
        self.effects.put(Key::STATE, &self.run);
    }
}
