//! What happens in a run that people are told of.

use pawl_proto::ids::{JobId, QueueId, WorkerName};
use pawl_proto::v1::{EngineCopy, Generated, StoredEmbedded, TestSpec};
use pawl_rating::Pentanomial;

use super::queue::State;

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
    /// Self-play searches these nodes a move, so that the trainers keep up with it.
    NodesRaised(u64),
    TrainingHandedBack {
        trainer: String,
        fault: String,
    },
    /// Too few workers still have the engine that began a test of this generation.
    TestRestarted {
        generation: u32,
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
    /// The run holds all workers to this commit of its engine.
    CommitPinned(StoredEmbedded),
    /// A worker cannot use that engine with one of the run's nets.
    BuildFailed {
        worker: WorkerName,
        fault: String,
    },
    Anchored(AnchorRating),
    /// A test of the queue has finished, was stopped, or has failed.
    TestEnded {
        test: QueueId,
        spec: Box<TestSpec>,
        state: State,
        result: Pentanomial,
        generated: Generated,
    },
    PairsDropped {
        test: QueueId,
        worker: WorkerName,
        pairs: u64,
    },
}

/// What has gone wrong with a test of the queue.
pub(crate) enum TestFault<'f> {
    UnfinishedJob {
        tries: u32,
    },
    /// Pawl's engine is not the one that the test began with.
    OtherEngine,
    /// A worker's build of a `player` gives another bench count than the test's.
    OtherBench {
        player: &'f str,
        its: u64,
        pinned: u64,
    },
    /// The last worker that could have played it has failed.
    NoWorker {
        worker: &'f WorkerName,
        fault: &'f str,
    },
}

/// Why a worker is quarantined.
pub(crate) enum Cause {
    ByAdmin,
    /// These workers agree on a job that it played differently.
    FailedAudit(Vec<WorkerName>),
}

/// Why a candidate is unusable.
pub(crate) enum Fault<'f> {
    /// No worker could build the engine with it, for this reason.
    Unbuildable(&'f str),
    UnfinishedGames,
    UnfinishedTraining {
        tries: u32,
    },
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
