//! One job, and who may take it over.

use std::time::Duration;

use pawl_proto::ids::{JobId, NetId, WorkerName};
use pawl_proto::v1::{Conditions, Holder};

use super::lease::Lease;
use crate::core::config::Config;
use crate::core::games::{Games, Kind};

/// A test's job or an audit is late once it has been out for this many times what it should take.
pub(crate) const LATENESS: f64 = 2.0;

pub(crate) struct Job {
    pub(crate) id: JobId,
    pub(crate) task: Task,
    /// What others made of the same task, if this job is an audit.
    pub(crate) results: Vec<AuditResult>,
    /// Those that it has been leased to, the latest last. Only they may hand it in.
    pub(crate) holders: Vec<WorkerName>,
    /// How often its lease has run out.
    pub(crate) lapses: u32,
    /// There is none while the job waits for a holder.
    pub(super) lease: Option<Lease>,
}

#[derive(Clone)]
pub(crate) enum Task {
    Games(Box<Games>),
    Scoring(Scoring),
    Training(Training),
}

#[derive(Clone, Default)]
pub(crate) struct Training {
    pub(crate) learner: String,
    /// The setting in which its recipe differs from the run's, or nothing.
    pub(crate) variant: String,
    /// The checkpoint that it starts from.
    pub(crate) checkpoint: Option<String>,
    /// The run's positions, and self-play's nodes, when it was last leased.
    pub(crate) positions: u64,
    pub(crate) nodes: u64,
}

/// A part of an imported file whose positions are to be searched.
#[derive(Clone)]
pub(crate) struct Scoring {
    pub(crate) digest: String,
    /// The file that holds the part until it is scored.
    pub(crate) file: String,
    pub(crate) net: NetId,
    pub(crate) net_format: u32,
    /// The id of the engine of its first holder. It is empty until it has had one.
    pub(crate) engine_id: String,
    pub(crate) limits: Conditions,
    pub(crate) positions: u32,
}

/// What one worker made of an audited task.
#[derive(Clone)]
pub(crate) struct AuditResult {
    pub(crate) worker: WorkerName,
    /// The hash of its games or scores.
    pub(crate) digest: String,
    /// The lot by which its job was drawn, from 0 to 1.
    pub(crate) lot: f64,
}

/// Who asks for a job.
#[derive(Clone, Copy)]
pub(crate) enum Applicant {
    Trainer,
    /// A worker that asks for games.
    Player {
        nodes_per_second: f64,
    },
    /// A worker that asks for positions to score.
    Scorer,
}

/// Why a job may go to the one who asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claim {
    Vacant,
    Lapsed,
    /// Its holder is getting on, but so slowly that the run is better served by a race.
    Late,
}

impl From<Games> for Task {
    fn from(games: Games) -> Self {
        Self::Games(games.into())
    }
}

impl Job {
    pub(crate) fn games(&self) -> Option<&Games> {
        match &self.task {
            Task::Games(games) => Some(games),
            _ => None,
        }
    }

    pub(crate) fn scoring(&self) -> Option<&Scoring> {
        match &self.task {
            Task::Scoring(scoring) => Some(scoring),
            _ => None,
        }
    }

    pub(crate) fn training(&self) -> Option<&Training> {
        match &self.task {
            Task::Training(training) => Some(training),
            _ => None,
        }
    }

    /// The id of the engine that its holder must have, or nothing if any will do.
    pub(crate) fn engine_id(&self) -> &str {
        match &self.task {
            Task::Games(games) => &games.engine_id,
            Task::Scoring(scoring) => &scoring.engine_id,
            Task::Training(_) => "",
        }
    }

    /// Its games, unless it only plays again what another job played.
    pub(crate) fn new_games(&self) -> Option<&Games> {
        self.games().filter(|_| !self.is_audit())
    }

    /// Its positions, unless it only scores again what another job scored.
    pub(crate) fn new_scoring(&self) -> Option<&Scoring> {
        self.scoring().filter(|_| !self.is_audit())
    }

    pub(crate) fn is_audit(&self) -> bool {
        !self.results.is_empty()
    }

    /// Whether it is an audit that a verdict may be waiting for.
    pub(crate) fn is_urgent(&self) -> bool {
        self.results.len() > 1 || self.games().is_some_and(|games| games.for_verdict)
    }

    /// About how many nodes it takes.
    pub(crate) fn nodes(&self) -> f64 {
        match &self.task {
            Task::Games(games) => games.nodes(),
            Task::Scoring(scoring) => {
                f64::from(scoring.positions) * scoring.limits.soft_nodes as f64
            }
            Task::Training(_) => 0.0,
        }
    }

    pub(crate) fn is_held_at(&self, now: Duration) -> bool {
        self.lease.as_ref().is_some_and(|lease| !lease.has_lapsed(now))
    }

    pub(crate) fn is_leased_to(&self, process: &Holder) -> bool {
        self.lease.as_ref().is_some_and(|lease| lease.is_held_by(process))
    }

    pub(crate) fn was_leased_to(&self, name: &str) -> bool {
        self.holders.iter().any(|holder| holder.0 == name)
    }

    /// How long its holder has had it, unless the coordinator has restarted since.
    pub(crate) fn age(&self, now: Duration) -> Option<Duration> {
        self.lease.as_ref()?.age(now)
    }

    /// Whether a second worker is given it when its holder is slow.
    pub(super) fn may_be_raced(&self) -> bool {
        self.games().is_some_and(|games| {
            let is_rating = games.kind == Kind::Rating && games.players.are_deterministic();
            self.is_audit() || games.kind.decides() || is_rating
        })
    }

    pub(crate) fn claim(
        &self,
        holder: &Holder,
        applicant: Applicant,
        now: Duration,
        config: &Config,
    ) -> Option<Claim> {
        let Some(lease) = &self.lease else { return Some(Claim::Vacant) };
        if lease.has_lapsed(now) {
            // Whoever has failed at the job waits, so that others get it first.
            let has_failed =
                lease.is_held_by(holder) || (self.lapses > 0 && self.was_leased_to(&holder.name));
            let wait = if has_failed { config.lease_length() } else { Duration::ZERO };
            return lease.has_lapsed(now.saturating_sub(wait)).then_some(Claim::Lapsed);
        }
        let Applicant::Player { nodes_per_second } = applicant else { return None };
        let games = self.games().filter(|_| self.may_be_raced())?;
        let due = config.policy.jobs.seconds + games.nodes() / nodes_per_second;
        let is_late = lease.age(now).unwrap_or(now).as_secs_f64() > LATENESS * due;
        (is_late && !self.was_leased_to(&holder.name)).then_some(Claim::Late)
    }
}
