//! How the core's state is cut into small records.

use std::collections::BTreeMap;

use prost::Message;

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
}

impl Table {
    pub(crate) const ALL: [Self; 9] = [
        Self::State,
        Self::Generation,
        Self::Match,
        Self::Job,
        Self::Batch,
        Self::Event,
        Self::Measurement,
        Self::Worker,
        Self::Import,
    ];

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
}

/// What must be done before the events that led to it are acknowledged.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    /// Records to write, or to delete, all at once.
    pub(crate) writes: BTreeMap<Key, Option<Vec<u8>>>,
    /// The size of the batches that the writes add to the archive.
    pub(crate) archived_bytes: u64,
}

impl Effects {
    pub(super) fn put(&mut self, key: Key, record: &impl Message) {
        self.writes.insert(key, Some(record.encode_to_vec()));
    }

    pub(super) fn delete(&mut self, key: Key) {
        self.writes.insert(key, None);
    }
}

/// A record that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Damaged(pub(crate) String);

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
            M::decode(&*bytes?).map_err(|error| {
                Damaged(format!("a {} record is unreadable: {error}", table.name()))
            })
        })
    }
}
