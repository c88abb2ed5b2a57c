//! How the core's state is cut into small records.

use std::collections::BTreeMap;

use pawl_proto::ids::QueueId;
use pawl_proto::v1::StoredRun;
use prost::{DecodeError, Message};

/// A kind of record. `store.proto` has a message for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Table {
    State,
    Generation,
    Match,
    Job,
    Batch,
    Event,
    Measurement,
    Worker,
    Import,
    Queue,
    Test,
    TestWorker,
    TestHistory,
    TestGames,
}

impl Table {
    pub(crate) const ALL: [Self; 14] = [
        Self::State,
        Self::Generation,
        Self::Match,
        Self::Job,
        Self::Batch,
        Self::Event,
        Self::Measurement,
        Self::Worker,
        Self::Import,
        Self::Queue,
        Self::Test,
        Self::TestWorker,
        Self::TestHistory,
        Self::TestGames,
    ];

    /// The queue's records belong to the folder, so every run has the same ones.
    pub(crate) fn is_of_the_queue(self) -> bool {
        self >= Self::Queue
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Generation => "generation",
            Self::Match => "match",
            Self::Job => "job",
            Self::Batch => "batch",
            Self::Event => "event",
            Self::Measurement => "measurement",
            Self::Worker => "worker",
            Self::Import => "import",
            Self::Queue => "queue",
            Self::Test => "test",
            Self::TestWorker => "test-worker",
            Self::TestHistory => "test-history",
            Self::TestGames => "test-games",
        }
    }
}

/// A record's place within its run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub(crate) table: Table,
    pub(crate) name: String,
}

impl Key {
    pub(super) const STATE: Self = Self { table: Table::State, name: String::new() };

    /// Padding makes the names sort as their numbers do.
    pub(crate) fn numbered(table: Table, number: u64) -> Self {
        Self { table, name: format!("{number:020}") }
    }

    pub(super) fn test_worker(test: QueueId, worker: &str) -> Self {
        Self { table: Table::TestWorker, name: format!("{:020}/{worker}", test.0) }
    }

    pub(crate) fn test_games(test: QueueId, number: u64) -> Self {
        Self { table: Table::TestGames, name: format!("{:020}/{number:020}", test.0) }
    }
}

/// What must be done before the events that led to it are acknowledged.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    /// Records to write, or to delete, all at once.
    pub(crate) writes: BTreeMap<Key, Option<Vec<u8>>>,
    /// The size of the batches that the writes add to the archive.
    pub(crate) archived_bytes: u64,
}

/// Why a record cannot be read.
#[derive(Debug)]
pub(crate) enum Damaged {
    /// What the database said.
    Storage(String),
    Unreadable(Table, DecodeError),
    Incomplete(Table),
    UnknownGame(String),
}

/// The run's main record, unless it has none yet.
pub(crate) fn stored_run(records: &impl Records) -> Result<Option<StoredRun>, Damaged> {
    records.newest_first(Table::State).next().transpose()
}

/// The records of one run, as earlier [`Effects`] left them.
pub(crate) trait Records {
    fn bytes_newest_first(
        &self,
        table: Table,
    ) -> impl DoubleEndedIterator<Item = Result<Vec<u8>, Damaged>>;

    /// The newest `count` records, oldest first.
    fn last<M: Message + Default>(&self, table: Table, count: usize) -> Result<Vec<M>, Damaged> {
        let mut found: Vec<M> = self.newest_first(table).take(count).collect::<Result<_, _>>()?;
        found.reverse();
        Ok(found)
    }

    fn newest_first<M: Message + Default>(
        &self,
        table: Table,
    ) -> impl DoubleEndedIterator<Item = Result<M, Damaged>> {
        self.bytes_newest_first(table).map(move |bytes| {
            M::decode(&*bytes?).map_err(|error| Damaged::Unreadable(table, error))
        })
    }
}
