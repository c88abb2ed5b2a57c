//! A test as its records. Its workers and its history have their own, so that a result rewrites little.

use std::collections::BTreeMap;

use pawl_proto::ids::{QueueId, WorkerName};
use pawl_proto::v1::{
    StoredEarlyResult, StoredPairing, StoredPentanomial, StoredTest, StoredTestHistory,
    StoredTestWorker, TestState,
};
use pawl_rating::Decision;

use super::pairing::Pairing;
use super::test::{QueuedTest, State};
use super::worker::Contribution;
use crate::core::journal::Journal;
use crate::core::records::{Damaged, Key, Records, Table};
use crate::core::tests::pentanomial;

pub(super) fn restore_tests(
    records: &impl Records,
) -> Result<BTreeMap<QueueId, QueuedTest>, Damaged> {
    let mut tests = BTreeMap::new();
    for stored in records.newest_first(Table::Test) {
        let test = QueuedTest::restore(stored?).ok_or(Damaged::Incomplete(Table::Test))?;
        tests.insert(test.id, test);
    }
    for stored in records.newest_first::<StoredTestWorker>(Table::TestWorker) {
        let stored = stored?;
        if let Some(test) = tests.get_mut(&QueueId(stored.test)) {
            test.workers.insert(WorkerName(stored.name.clone()), Contribution::restore(stored));
        }
    }
    for stored in records.newest_first(Table::TestHistory) {
        let StoredTestHistory { test, points } = stored?;
        tests.entry(QueueId(test)).and_modify(|test| test.history.points = points);
    }
    Ok(tests)
}

impl QueuedTest {
    /// It gives none if the record is incomplete.
    fn restore(stored: StoredTest) -> Option<Self> {
        let state = match (stored.state(), stored.passed) {
            (TestState::Paused, _) => State::Paused,
            (TestState::Finished, Some(true)) => State::Finished(Decision::Passed),
            (TestState::Finished, Some(false)) => State::Finished(Decision::Failed),
            (TestState::Finished, None) => State::Finished(Decision::Inconclusive),
            (TestState::Stopped, _) => State::Stopped,
            (TestState::Error, _) => State::Failed(stored.error),
            _ => State::Open,
        };
        let game = stored.game.parse().ok()?;
        let mut test = Self {
            key: stored.key,
            state,
            run: stored.run,
            engine_id: stored.engine_id,
            jobs: stored.jobs,
            added: stored.added,
            ended: stored.ended,
            follows: stored.follows.map(QueueId),
            next: stored.next.map(QueueId),
            is_watched: stored.watched,
            ..Self::new(QueueId(stored.id), stored.spec?, game, stored.conditions?)
        };
        for (pairing, stored) in test.pairings.iter_mut().zip(stored.pairings) {
            pairing.restore(stored);
        }
        Some(test)
    }

    pub(super) fn save(&mut self, journal: &mut Journal) {
        let id = self.id.0;
        let mut stored = StoredTest {
            id,
            key: self.key,
            spec: Some(self.spec.clone()),
            game: self.game.to_string(),
            conditions: Some(self.limits),
            state: TestState::from(&self.state).into(),
            pairings: self.pairings.iter().map(Pairing::stored).collect(),
            run: self.run.clone(),
            engine_id: self.engine_id.clone(),
            jobs: self.jobs,
            added: self.added,
            ended: self.ended,
            follows: self.follows.map(|test| test.0),
            next: self.next.map(|test| test.0),
            watched: self.is_watched,
            ..StoredTest::default()
        };
        match &self.state {
            State::Finished(Decision::Passed) => stored.passed = Some(true),
            State::Finished(Decision::Failed) => stored.passed = Some(false),
            State::Failed(why) => stored.error.clone_from(why),
            _ => {}
        }
        journal.put(Key::numbered(Table::Test, id), &stored);
        for name in std::mem::take(&mut self.changed) {
            journal.put(Key::test_worker(self.id, &name), &self.workers[&name].stored(id, &name));
        }
        if std::mem::take(&mut self.history.is_changed) {
            let history = StoredTestHistory { test: id, points: self.history.points.clone() };
            journal.put(Key::numbered(Table::TestHistory, id), &history);
        }
    }

    pub(super) fn delete(self, journal: &mut Journal) {
        let own = [Table::Test, Table::TestHistory].map(|table| Key::numbered(table, self.id.0));
        let workers = self.workers.keys().map(|name| Key::test_worker(self.id, name));
        let games = (0..self.jobs).map(|number| Key::test_games(self.id, number));
        own.into_iter().chain(workers).chain(games).for_each(|key| journal.delete(key));
    }
}

impl From<&State> for TestState {
    fn from(state: &State) -> Self {
        match state {
            State::Open => Self::Running,
            State::Paused => Self::Paused,
            State::Finished(_) => Self::Finished,
            State::Stopped => Self::Stopped,
            State::Failed(_) => Self::Error,
        }
    }
}

impl Pairing {
    fn restore(&mut self, stored: StoredPairing) {
        self.issued = stored.issued;
        self.due = stored.due;
        self.counted = pentanomial(&stored.pentanomial).unwrap_or_default();
        for StoredEarlyResult { first_pair, half_points, worker } in stored.early {
            let worker = WorkerName(worker);
            (first_pair..).zip(half_points).for_each(|(at, pair)| self.record(at, pair, &worker));
        }
    }

    fn stored(&self) -> StoredPairing {
        let pairs: Vec<_> = self.early.iter().collect();
        let runs = pairs.chunk_by(|(number, (_, worker)), (next, (_, next_worker))| {
            **number + 1 == **next && worker == next_worker
        });
        let early = runs.map(|run| {
            let (&first_pair, (_, worker)) = run[0];
            let half_points = run.iter().map(|(_, (score, _))| score.half_points()).collect();
            StoredEarlyResult { first_pair, half_points, worker: worker.to_string() }
        });
        StoredPairing {
            issued: self.issued,
            due: self.due,
            pentanomial: self.counted.0.to_vec(),
            early: early.collect(),
        }
    }
}

impl Contribution {
    fn restore(stored: StoredTestWorker) -> Self {
        let result = |(&pairing, result): (&u32, &StoredPentanomial)| {
            (pairing as usize, pentanomial(&result.counts).unwrap_or_default())
        };
        Self {
            results: stored.results.iter().map(result).collect(),
            generated: stored.generated.unwrap_or_default(),
            time_losses: stored.time_losses,
            crashes: stored.crashes,
            nodes_per_second: stored.nps,
            fault: stored.fault,
            is_barred: stored.barred,
            dropped_before: stored.dropped_before,
        }
    }

    fn stored(&self, test: u64, name: &str) -> StoredTestWorker {
        let results = self.results.iter().map(|(&pairing, result)| {
            (pairing as u32, StoredPentanomial { counts: result.0.to_vec() })
        });
        StoredTestWorker {
            test,
            name: name.to_owned(),
            results: results.collect(),
            generated: Some(self.generated).filter(|made| *made != Default::default()),
            time_losses: self.time_losses,
            crashes: self.crashes,
            nps: self.nodes_per_second,
            fault: self.fault.clone(),
            barred: self.is_barred,
            dropped_before: self.dropped_before,
        }
    }
}
