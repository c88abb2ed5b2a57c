//! A job's way from one holder to the next, until it has a result or is given up.

use std::time::Duration;

use pawl_proto::ids::JobId;
use pawl_proto::v1::{Holder, JobRef, Progress};

use crate::core::events::{Event, Fault, TestFault};
use crate::core::games::{Games, Kind};
use crate::core::jobs::{Applicant, Claim, Job, MAX_LAPSES, Task};
use crate::core::refusal::Refusal;
use crate::core::state::Core;
use crate::core::workers::Worker;

impl Core {
    /// Renews a lease whose holder has got further, and says whether the job is still wanted.
    pub(crate) fn note_progress(&mut self, progress: &Progress) -> bool {
        let Some(holder) = &progress.holder else { return false };
        let Ok(Some(job)) = self.held_job(&progress.job, &holder.name) else { return false };
        let engine_id = job.engine_id().to_owned();
        self.renew(job.id, holder, progress.done);
        self.workers.hear_from(&holder.name, &engine_id, self.clock);
        true
    }

    /// Frees a job that `name` will not do, and says whether it held it.
    pub(crate) fn hand_back(
        &mut self,
        job: &Option<JobRef>,
        name: &str,
        fault: Option<String>,
    ) -> Result<bool, Refusal> {
        let Some(job) = self.held_job(job, name)? else { return Ok(false) };
        let id = job.id;
        let is_latest = job.holders.last().is_some_and(|holder| holder.0 == name);
        let is_training = job.training().is_some();
        // A fault in these keeps the worker from such jobs. Any other counts against this job.
        let of_a_build =
            job.games().filter(|games| games.queued.is_some() || self.has_embedded(&games.players));
        let of_a_build = of_a_build.cloned();
        let now = self.clock.now;
        if is_latest && (fault.is_none() || of_a_build.is_some()) {
            self.jobs.release(id);
        } else if is_latest {
            self.jobs.expire(id, now);
        }
        let Some(fault) = fault else { return Ok(true) };
        match of_a_build {
            Some(games) => match games.queued_test() {
                Some(test) => self.note_fault(test, &name.into(), fault),
                None => self.note_embedded_fault(name, &games.players, fault),
            },
            None if is_training => {
                self.announce(Event::TrainingHandedBack { trainer: name.to_owned(), fault });
            }
            None => {
                self.workers.update_timing(name, |timing| timing.handed_back = Some((fault, now)))
            }
        }
        Ok(true)
    }

    /// The job that `name` speaks of, if it belongs to this run and has no result yet.
    pub(super) fn held_job(
        &self,
        job: &Option<JobRef>,
        name: &str,
    ) -> Result<Option<&Job>, Refusal> {
        let Some(JobRef { run, number }) = job else { return Err(Refusal::NeverLeased(JobId(0))) };
        match self.jobs.get(JobId(*number)) {
            _ if *run != self.run.id => Ok(None),
            Some(job) if job.was_leased_to(name) => Ok(Some(job)),
            None if self.journal.has_given(*number) => Ok(None),
            _ => Err(Refusal::NeverLeased(JobId(*number))),
        }
    }

    pub(super) fn lease(&mut self, job: JobId, holder: &Holder) {
        self.jobs.lease(job, holder, self.clock.now, &self.config, &mut self.journal);
    }

    pub(super) fn renew(&mut self, job: JobId, holder: &Holder, done: u64) {
        self.jobs.renew(job, holder, done, self.clock.now + self.config.lease_length());
    }

    /// How often the holder of a job is to report its progress.
    pub(super) fn report_millis(&self) -> u32 {
        self.jobs.report_interval(self.config.lease_length()).as_millis() as u32
    }

    pub(super) fn lease_to_worker(&mut self, job: JobId, holder: &Holder) {
        self.lease(job, holder);
        let worker = self.workers.get(&holder.name);
        let is_first_audit = self.jobs.get(job).is_some_and(Job::is_audit)
            && worker.and_then(|worker| self.owes_audit_since(worker)).is_none();
        self.workers.update_timing(&holder.name, |timing| {
            if !timing.leases.contains(&job) {
                timing.leases.push(job);
            }
            if is_first_audit {
                timing.owed_audit = Some((job, self.clock.now));
            }
        });
    }

    pub(super) fn owes_audit_since(&self, worker: &Worker) -> Option<Duration> {
        let (job, since) = worker.timing.owed_audit?;
        self.jobs.get(job).map(|_| since)
    }

    /// How many jobs `worker` holds. It forgets those that it no longer does.
    pub(super) fn count_leases(&mut self, worker: &str) -> usize {
        let is_its = |job: &Job| {
            job.is_held_at(self.clock.now) && job.holders.last().is_some_and(|by| by.0 == worker)
        };
        let mut count = 0;
        self.workers.update_timing(worker, |timing| {
            timing.leases.retain(|&job| self.jobs.get(job).is_some_and(is_its));
            count = timing.leases.len();
        });
        count
    }

    /// The oldest open job that should go to `holder` before any new one. Urgent audits come first.
    pub(super) fn waiting_job(&mut self, holder: &Holder, applicant: Applicant) -> Option<JobId> {
        let now = self.clock.now;
        self.jobs.advance_to(now);
        loop {
            let (job, claim) = self.jobs.claimable_by(applicant).find_map(|job| {
                let claim = job.claim(holder, applicant, now, &self.config)?;
                self.suits(job, holder).then_some((job, claim))
            })?;
            if let (Some(games), Some(name)) = (job.games(), job.holders.last())
                && games.queued.is_none()
                && let Some(time) = job.age(now)
            {
                self.workers
                    .update_timing(name, |timing| timing.note_unfinished(games.nodes(), time));
            }
            let is_outdated = job.new_games().is_some_and(|games| {
                games.kind == Kind::SelfPlay && games.players.first != *self.candidates.champion()
            });
            let id = job.id;
            if claim == Claim::Lapsed {
                self.jobs.count_lapse(id);
            }
            if is_outdated {
                self.jobs.close(id, &mut self.journal);
            } else if self.jobs.get(id)?.lapses >= MAX_LAPSES {
                self.give_up(id);
            } else {
                return Some(id);
            }
        }
    }

    fn suits(&self, job: &Job, holder: &Holder) -> bool {
        let name = holder.name.as_str();
        let worker = self.workers.get(name).filter(|worker| worker.has_engine(job.engine_id()));
        let is_able = match &job.task {
            Task::Training(training) => self.can_train(holder, &training.learner),
            Task::Scoring(scoring) => {
                worker.is_some_and(|its| its.reads_format(scoring.net_format))
            }
            Task::Games(games) => worker.is_some_and(|worker| match games.queued_test() {
                Some(test) => self.can_take_over(worker, test, job.is_audit()),
                None => self.workers.can_play(worker, &games.players),
            }),
        };
        is_able && job.results.iter().all(|result| result.worker.0 != name)
    }

    fn give_up(&mut self, id: JobId) {
        let Some(job) = self.jobs.close(id, &mut self.journal) else { return };
        let tries = MAX_LAPSES;
        self.announce(Event::JobGivenUp { job: id, tries, holders: job.holders.clone() });
        if let Some(training) = job.training() {
            self.reject_training(training, Fault::UnfinishedTraining { tries }.to_string(), None);
        } else if let Some(scoring) = job.new_scoring() {
            self.buffer.give_up_scores(&scoring.digest, &mut self.journal);
        } else if let Some(test) = job.new_games().and_then(Games::queued_test) {
            self.fail_test(test, &TestFault::UnfinishedJob { tries }.to_string());
        } else if let Some(test) = job.new_games().and_then(Games::test) {
            self.abandon_test(test, &Fault::UnfinishedGames.to_string());
        }
    }
}
