//! Why a request is not carried out.

use pawl_proto::ids::{JobId, QueueId, WorkerName};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Quarantined {
        worker: WorkerName,
        reason: String,
    },
    NeverLeased(JobId),
    OtherRun(String),
    UnknownWorker(WorkerName),
    NeverChampion(u32),
    UnknownGeneration(u32),
    AlreadyChampion(u32),
    UnknownMatch(QueueId),
    UnknownTest(QueueId),
    /// This many tests are open already.
    TooManyTests(usize),
    TestHasEnded(QueueId),
    TestIsOpen(QueueId),
    /// Pawl's engine is not the one that the test began with.
    TestHasOtherEngine(QueueId),
    NotInTest(QueueId, WorkerName),
    /// This many submitted nets wait already.
    TooManySubmissions(usize),
    /// A match needs nodes, and from one to this many pairs.
    MatchOutOfRange {
        max_pairs: u32,
    },
    /// What is wrong with a match's SPRT.
    InvalidSprt(String),
    /// No connected worker has all these outside engines.
    LacksEngines(Vec<String>),
}
