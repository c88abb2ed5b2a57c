//! Ways to find open jobs without going through all of them, of which a fleet has thousands.

use std::collections::BTreeSet;
use std::time::Duration;

use pawl_proto::ids::{JobId, QueueId, TestId, WorkerName};

use super::job::{Applicant, Job, Task};
use crate::core::games::Kind;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    Training,
    Scoring,
    /// The jobs of one of the run's tests, with their audits.
    Test(TestId),
    /// The same for a test of the queue.
    Queued(QueueId),
    /// The audits that have a result of this worker.
    AuditsOf(WorkerName),
    /// The audits whose results differ.
    Disputes,
}

/// The kinds of job that are asked for separately.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Games,
    Scoring,
    Training,
}

/// Among the jobs of a class, urgent ones come first, and then the oldest.
type Rank = (Class, bool, JobId);

/// Each open job is either `secure` or `claimable`.
#[derive(Default)]
pub(super) struct Index {
    groups: BTreeSet<(Group, JobId)>,
    /// The jobs that nobody can claim before a time.
    secure: BTreeSet<(Duration, Rank)>,
    /// The others, which may be vacant, lapsed or late.
    claimable: BTreeSet<Rank>,
}

impl Index {
    pub(super) fn insert(&mut self, job: &Job) {
        self.groups.extend(groups(job).map(|group| (group, job.id)));
        self.insert_lease(job);
    }

    pub(super) fn remove(&mut self, job: &Job) {
        for group in groups(job) {
            self.groups.remove(&(group, job.id));
        }
        self.remove_lease(job);
    }

    pub(super) fn insert_lease(&mut self, job: &Job) {
        match secure_until(job) {
            Some(time) => self.secure.insert((time, rank(job))),
            None => self.claimable.insert(rank(job)),
        };
    }

    pub(super) fn remove_lease(&mut self, job: &Job) {
        self.claimable.remove(&rank(job));
        if let Some(time) = secure_until(job) {
            self.secure.remove(&(time, rank(job)));
        }
    }

    pub(super) fn advance_to(&mut self, now: Duration) {
        while let Some(&(_, rank)) = self.secure.first().filter(|(time, _)| *time <= now) {
            self.secure.pop_first();
            self.claimable.insert(rank);
        }
    }

    /// Oldest first.
    pub(super) fn group(&self, group: Group) -> impl Iterator<Item = JobId> + use<'_> {
        let members = (group.clone(), JobId(0))..=(group, JobId(u64::MAX));
        self.groups.range(members).map(|&(_, id)| id)
    }

    pub(super) fn claimable_by(&self, applicant: Applicant) -> impl Iterator<Item = JobId> {
        let class = match applicant {
            Applicant::Player { .. } => Class::Games,
            Applicant::Scorer => Class::Scoring,
            Applicant::Trainer => Class::Training,
        };
        let ranks = (class, false, JobId(0))..=(class, true, JobId(u64::MAX));
        self.claimable.range(ranks).map(|&(_, _, id)| id)
    }

    pub(super) fn count_secure(&self) -> usize {
        self.secure.len()
    }
}

fn groups(job: &Job) -> impl Iterator<Item = Group> {
    let of_the_task = match &job.task {
        Task::Training(_) => Some(Group::Training),
        Task::Scoring(_) => Some(Group::Scoring),
        Task::Games(games) if games.kind == Kind::SelfPlay => None,
        Task::Games(games) => {
            games.test().map(Group::Test).or(games.queued_test().map(Group::Queued))
        }
    };
    let audits = job.results.iter().map(|result| Group::AuditsOf(result.worker.clone()));
    audits.chain(of_the_task).chain((job.results.len() > 1).then_some(Group::Disputes))
}

fn rank(job: &Job) -> Rank {
    let class = match job.task {
        Task::Games(_) => Class::Games,
        Task::Scoring(_) => Class::Scoring,
        Task::Training(_) => Class::Training,
    };
    (class, !job.is_urgent(), job.id)
}

fn secure_until(job: &Job) -> Option<Duration> {
    Some(job.lease.as_ref()?.secure_until(job.may_be_raced()))
}
