//! What happens in a run that people are told of.

use pawl_proto::ids::{JobId, WorkerName};
use pawl_proto::v1::EngineCopy;
use pawl_rating::Pentanomial;

pub(crate) enum Event {
    Paused,
    Resumed,
    BookRecovered,
    /// Each change is `KEY=VALUE`.
    SettingsChanged(Vec<String>),
    RolledBack {
        from: u32,
        to: u32,
    },
    Submitted {
        name: String,
    },
    JobGivenUp {
        job: JobId,
        tries: u32,
        holders: Vec<WorkerName>,
    },
    /// These workers played one job differently, and another is to play it too.
    Disputed(Vec<WorkerName>),
    /// So many played it differently that one more would settle nothing.
    DisputeDropped(Vec<WorkerName>),
    Quarantined {
        worker: WorkerName,
        reason: String,
    },
    Pardoned(WorkerName),
    GamesDropped {
        worker: WorkerName,
        positions: u64,
        pairs: u64,
    },
    /// The verdicts on these generations rested on a worker that is now quarantined.
    VerdictsDoubted {
        generations: Vec<u32>,
        worker: WorkerName,
    },
    Reverified {
        generation: u32,
        opponent: u32,
        has_won: bool,
        result: Pentanomial,
    },
    /// The run holds all workers to the `build` that `worker` has.
    BuildAdopted {
        build: EngineCopy,
        worker: WorkerName,
    },
    Anchored(AnchorRating),
    MatchEnded {
        title: String,
        result: Pentanomial,
    },
    /// Nobody has asked about the match for too long.
    MatchAbandoned {
        title: String,
        result: Pentanomial,
    },
}

/// Why a worker is quarantined.
pub(crate) enum Cause {
    ByAdmin,
    /// These workers agree on a job that it played differently.
    FailedAudit(Vec<WorkerName>),
}

/// Why a candidate is unusable.
pub(crate) enum Fault {
    UnfinishedGames,
    UnfinishedTraining { tries: u32 },
}

/// A champion's match against the anchor.
#[derive(Clone)]
pub(crate) struct AnchorRating {
    pub(crate) generation: u32,
    /// What the anchor calls itself.
    pub(crate) engine: String,
    pub(crate) anchor_elo: f64,
    /// It is empty for a match at the `nodes` of the champion and the anchor.
    pub(crate) time_control: String,
    pub(crate) nodes: [u64; 2],
    pub(crate) result: Pentanomial,
}
