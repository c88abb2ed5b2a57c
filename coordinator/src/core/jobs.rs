//! The open jobs: who holds each, when it passes to another, and when it is given up.

use std::time::Duration;

use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    GamesKind, Holder, JobRef, Progress, StoredGames, StoredJob, StoredScoring, StoredTestimony,
};

use super::audit::{can_be_replayed, testimonies_in};
use super::dispatch::work_in;
use super::lease::Lease;
use super::{Core, Effects, Key, Refusal, Table};

/// A job whose lease has run out this often probably ends whoever takes it.
pub(super) const MAX_LAPSES: u32 = 5;
/// A match's job or an audit is late once it has been out for this many times what it should take.
const LATENESS: f64 = 2.0;

pub(super) struct Job {
    pub(super) stored: StoredJob,
    /// None while the job waits for a holder.
    pub(super) lease: Option<Lease>,
}

/// Why a job may go to the one who asks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    Vacant,
    Lapsed,
    /// Its holder is getting on, but so slowly that the run is better served by a race.
    Late,
}

/// Who asks for a job.
#[derive(Clone, Copy)]
pub(super) enum Applicant {
    Trainer,
    /// A worker that asks for games.
    Player {
        nodes_per_second: f64,
    },
    /// A worker that asks for positions to score.
    Scorer,
}

impl Job {
    pub(super) fn games(&self) -> Option<&StoredGames> {
        match &self.stored.task {
            Some(Task::Games(games)) => Some(games),
            _ => None,
        }
    }

    /// Its games, unless it only plays again what another job played.
    pub(super) fn new_games(&self) -> Option<&StoredGames> {
        self.games().filter(|games| games.testimonies.is_empty())
    }

    pub(super) fn scoring(&self) -> Option<&StoredScoring> {
        match &self.stored.task {
            Some(Task::Scoring(scoring)) => Some(scoring),
            _ => None,
        }
    }

    /// Its positions, unless it only scores again what another job scored.
    pub(super) fn new_scoring(&self) -> Option<&StoredScoring> {
        self.scoring().filter(|scoring| scoring.testimonies.is_empty())
    }

    /// What others made of the same work, if it is an audit.
    pub(super) fn testimonies(&self) -> &[StoredTestimony] {
        match &self.stored.task {
            Some(Task::Games(games)) => &games.testimonies,
            Some(Task::Scoring(scoring)) => &scoring.testimonies,
            _ => &[],
        }
    }

    pub(super) fn is_audit(&self) -> bool {
        !self.testimonies().is_empty()
    }

    pub(super) fn testimonies_mut(&mut self) -> Option<&mut Vec<StoredTestimony>> {
        testimonies_in(self.stored.task.as_mut()?)
    }

    /// Whether a verdict may be waiting for it, as an audit.
    fn is_urgent(&self) -> bool {
        self.testimonies().len() > 1 || self.games().is_some_and(|games| games.for_verdict)
    }

    pub(super) fn learner(&self) -> Option<&str> {
        match &self.stored.task {
            Some(Task::Training(training)) => Some(&training.learner),
            _ => None,
        }
    }

    pub(super) fn is_held_at(&self, now: Duration) -> bool {
        self.lease.as_ref().is_some_and(|lease| !lease.has_lapsed(now))
    }

    pub(super) fn save(&self, effects: &mut Effects) {
        effects.put(Key::numbered(Table::Job, self.stored.number), &self.stored);
    }

    fn was_leased_to(&self, name: &str) -> bool {
        self.stored.holders.iter().any(|holder| holder == name)
    }
}

impl Core {
    /// Renews a lease whose holder has got further, and says whether the job is still wanted.
    pub(crate) fn note_progress(&mut self, progress: &Progress) -> bool {
        let expires = self.now + self.lease_length();
        let Some(holder) = &progress.holder else { return false };
        let Ok(Some(number)) = self.held_job(&progress.job, &holder.name) else { return false };
        self.roster.hear_from(&holder.name, self.now);
        if let Some(lease) = self.jobs.get_mut(&number).and_then(|job| job.lease.as_mut()) {
            lease.renew(holder, progress.done, expires);
        }
        true
    }

    pub(super) fn lease_length(&self) -> Duration {
        Duration::from_secs_f64(self.terms.policy.jobs.lease_seconds)
    }

    pub(super) fn job_ref(&self, number: u64) -> JobRef {
        JobRef { run: self.run.id.clone(), number }
    }

    /// The number of `job`, if it belongs to this run and has no result yet.
    pub(super) fn held_job(
        &self,
        job: &Option<JobRef>,
        name: &str,
    ) -> Result<Option<u64>, Refusal> {
        let Some(JobRef { run, number }) = job else { return Err(Refusal::NeverLeased(0)) };
        match self.jobs.get(number) {
            _ if *run != self.run.id => Ok(None),
            Some(job) if job.was_leased_to(name) => Ok(Some(*number)),
            None if (1..=self.run.serial).contains(number) => Ok(None),
            _ => Err(Refusal::NeverLeased(*number)),
        }
    }

    /// Opens a job that nobody holds yet.
    pub(super) fn issue_job(&mut self, task: Task) -> u64 {
        let number = self.next_serial();
        let stored = StoredJob { number, task: Some(task), ..StoredJob::default() };
        let job = Job { stored, lease: None };
        job.save(&mut self.effects);
        self.jobs.insert(number, job);
        number
    }

    pub(super) fn lease_job(&mut self, number: u64, holder: &Holder) {
        let lease = Lease::new(holder, self.now, self.lease_length());
        let Some(job) = self.jobs.get_mut(&number) else { return };
        job.lease = Some(lease);
        job.stored.holders.retain(|name| *name != holder.name);
        job.stored.holders.push(holder.name.clone());
        job.save(&mut self.effects);
    }

    /// The oldest open job that should go to `holder` before any new one. Urgent audits come first.
    pub(super) fn waiting_job(&mut self, holder: &Holder, applicant: Applicant) -> Option<u64> {
        loop {
            let claimable = self.jobs.values().filter_map(|job| {
                let claim = self.claim(job, holder, applicant)?;
                self.suits(job, applicant, &holder.name).then_some((job, claim))
            });
            let (job, claim) = claimable.min_by_key(|(job, _)| !job.is_urgent())?;
            let number = job.stored.number;
            let job = self.jobs.get_mut(&number)?;
            job.stored.lapses += u32::from(claim == Claim::Lapsed);
            if let (Some(games), Some(name)) = (job.games(), job.stored.holders.last())
                && let Some(time) = job.lease.as_ref().and_then(|lease| lease.age(self.now))
            {
                self.roster.note_unfinished(name, work_in(games), time);
            }
            let is_outdated = job.new_games().is_some_and(|games| {
                games.kind() == GamesKind::SelfPlay && games.first.as_ref() != Some(&self.champion)
            });
            if is_outdated {
                self.close_job(number);
            } else if job.stored.lapses >= MAX_LAPSES {
                self.give_up(number);
            } else {
                return Some(number);
            }
        }
    }

    pub(super) fn close_job(&mut self, number: u64) -> Option<Job> {
        self.effects.delete(Key::numbered(Table::Job, number));
        self.jobs.remove(&number)
    }

    pub(super) fn withdraw_jobs(&mut self, unwanted: impl Fn(&Job) -> bool) {
        for (number, _) in self.jobs.extract_if(.., |_, job| unwanted(job)) {
            self.effects.delete(Key::numbered(Table::Job, number));
        }
    }

    fn suits(&self, job: &Job, applicant: Applicant, name: &str) -> bool {
        let is_able = match applicant {
            Applicant::Trainer => job.learner().is_some(),
            Applicant::Scorer => job.scoring().is_some(),
            Applicant::Player { .. } => job.games().is_some_and(|games| self.can_play(name, games)),
        };
        is_able && job.testimonies().iter().all(|testimony| testimony.worker != name)
    }

    fn claim(&self, job: &Job, holder: &Holder, applicant: Applicant) -> Option<Claim> {
        let Some(lease) = &job.lease else { return Some(Claim::Vacant) };
        if lease.has_lapsed(self.now) {
            // Whoever has failed at the job waits, so that others get it first.
            let has_failed = lease.is_held_by(holder)
                || (job.stored.lapses > 0 && job.was_leased_to(&holder.name));
            let wait = if has_failed { self.lease_length() } else { Duration::ZERO };
            return lease.has_lapsed(self.now.saturating_sub(wait)).then_some(Claim::Lapsed);
        }
        let Applicant::Player { nodes_per_second } = applicant else { return None };
        let games = job.games().filter(|games| match games.kind() {
            _ if !games.testimonies.is_empty() => true,
            GamesKind::Selection | GamesKind::Verification | GamesKind::Reverification => true,
            GamesKind::Rating => can_be_replayed(games),
            _ => false,
        })?;
        let due = self.terms.policy.jobs.seconds + work_in(games) / nodes_per_second;
        let is_late = lease.age(self.now).unwrap_or(self.now).as_secs_f64() > LATENESS * due;
        (is_late && !job.was_leased_to(&holder.name)).then_some(Claim::Late)
    }

    fn give_up(&mut self, number: u64) {
        let Some(job) = self.close_job(number) else { return };
        let holders = job.stored.holders.join(", ");
        self.note_event(format!(
            "Job {number} is given up: {MAX_LAPSES} tries by {holders} never finished"
        ));
        if let Some(learner) = job.learner() {
            let fault = format!("{MAX_LAPSES} tries to train it never finished");
            self.reject_training(learner, fault, None);
        } else if let Some(scoring) = job.new_scoring() {
            self.give_up_scoring(scoring);
        } else if let Some(games) = job.new_games() {
            self.abandon_match(games.series);
        }
    }
}
