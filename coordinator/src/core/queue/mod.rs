//! The user's tests. They belong to the folder, so they go on in whichever run is current.
//!
//! A test may have a million pairs, so it keeps counts, and only the results that wait for earlier ones.

mod datagen;
mod fitness;
mod history;
mod pace;
mod pairing;
mod stored;
mod test;
mod tune;
mod worker;

use std::collections::{BTreeMap, BTreeSet};

use pawl_proto::ids::QueueId;
use pawl_proto::v1::StoredQueue;

pub(crate) use self::fitness::Unfit;
pub(crate) use self::test::{QueuedTest, State};
pub(crate) use self::worker::Contribution;
use super::journal::Journal;
use super::records::{Damaged, Key, Records, Table};

/// No more tests than this are open at once.
pub(crate) const MAX_OPEN_TESTS: usize = 200;

pub(crate) struct Queue {
    tests: BTreeMap<QueueId, QueuedTest>,
    /// Those that have not ended.
    open: BTreeSet<QueueId>,
    last: QueueId,
}

impl Queue {
    pub(super) fn restore(records: &impl Records) -> Result<Self, Damaged> {
        let tests = stored::restore_tests(records)?;
        let queue = records.newest_first::<StoredQueue>(Table::Queue).next().transpose()?;
        Ok(Self {
            open: tests.values().filter(|test| test.is_open()).map(|test| test.id).collect(),
            last: QueueId(queue.unwrap_or_default().last_test),
            tests,
        })
    }

    pub(crate) fn get(&self, id: QueueId) -> Option<&QueuedTest> {
        self.tests.get(&id)
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &QueuedTest> {
        self.tests.values()
    }

    /// Those that have not ended, oldest first.
    pub(crate) fn open(&self) -> impl Iterator<Item = &QueuedTest> {
        self.open.iter().map(|id| &self.tests[id])
    }

    pub(super) fn open_ids(&self) -> Vec<QueueId> {
        self.open.iter().copied().collect()
    }

    /// An id that no test has had.
    pub(super) fn next_id(&self) -> QueueId {
        QueueId(self.last.0 + 1)
    }

    pub(super) fn add(&mut self, test: QueuedTest, journal: &mut Journal) {
        let id = test.id;
        self.last = self.last.max(id);
        let key = Key { table: Table::Queue, name: String::new() };
        journal.put(key, &StoredQueue { last_test: self.last.0 });
        self.tests.insert(id, test);
        self.update(id, journal, |_| ());
    }

    /// Changes a test, and its records.
    pub(super) fn update<T>(
        &mut self,
        id: QueueId,
        journal: &mut Journal,
        change: impl FnOnce(&mut QueuedTest) -> T,
    ) -> Option<T> {
        let test = self.tests.get_mut(&id)?;
        let changed = change(test);
        test.save(journal);
        match test.is_open() {
            true => self.open.insert(id),
            false => self.open.remove(&id),
        };
        Some(changed)
    }

    /// Changes what is known of how a test is getting on, which is not stored.
    pub(super) fn update_pace(&mut self, id: QueueId, change: impl FnOnce(&mut pace::Pace)) {
        if let Some(test) = self.tests.get_mut(&id) {
            change(&mut test.pace);
        }
    }

    pub(super) fn remove(&mut self, id: QueueId, journal: &mut Journal) {
        self.open.remove(&id);
        if let Some(test) = self.tests.remove(&id) {
            test.delete(journal);
        }
    }
}
