//! The worker registry: those that have played for the run, and the outside engines that they have.

mod builds;
mod census;
mod embedded;
mod worker;

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_proto::ids::{WorkerId, WorkerName};
use pawl_proto::v1::{LeaseGamesRequest, StoredBatch, StoredEngine, StoredRun};

pub(crate) use self::builds::EngineProblem;
pub(crate) use self::census::Census;
pub(crate) use self::embedded::Embedded;
pub(crate) use self::worker::{Standing, Timing, Worker};
use super::clock::Clock;
use super::journal::Journal;
use super::records::{Damaged, Records, Table};
use super::refusal::Refusal;

pub(crate) struct Workers {
    workers: BTreeMap<WorkerName, Worker>,
    names: BTreeMap<WorkerId, WorkerName>,
    /// The build of each outside engine that the run holds all workers to, by the engine's name.
    builds: BTreeMap<String, StoredEngine>,
    pub(crate) embedded: Option<Embedded>,
}

impl Workers {
    pub(super) fn restore(run: &StoredRun, records: &impl Records) -> Result<Self, Damaged> {
        let workers = records.newest_first(Table::Worker).map(|stored| {
            let worker = Worker::restore(stored?);
            Ok((worker.name.clone(), worker))
        });
        let workers: BTreeMap<_, _> = workers.collect::<Result<_, _>>()?;
        Ok(Self {
            names: workers.values().map(|worker| (worker.id, worker.name.clone())).collect(),
            workers,
            builds: run.engines.clone(),
            embedded: run.embedded.clone().map(Embedded::from),
        })
    }

    pub(super) fn save(&self, run: &mut StoredRun) {
        run.engines.clone_from(&self.builds);
        run.embedded = self.embedded.as_ref().map(|embedded| embedded.stored.clone());
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Worker> {
        self.workers.get(name)
    }

    pub(crate) fn by_id(&self, id: WorkerId) -> Option<&Worker> {
        self.workers.get(self.names.get(&id)?)
    }

    /// In the order of their names.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Worker> {
        self.workers.values()
    }

    /// Those that have called `since` then, and may play.
    pub(crate) fn connected(&self, since: Duration) -> impl Iterator<Item = &Worker> {
        self.iter().filter(move |worker| worker.is_connected(since))
    }

    /// Refuses a worker that is quarantined.
    pub(super) fn admit(&self, name: &str) -> Result<(), Refusal> {
        match self.get(name).and_then(|worker| worker.standing.quarantine.clone()) {
            Some(reason) => Err(Refusal::Quarantined { worker: name.into(), reason }),
            None => Ok(()),
        }
    }

    pub(super) fn has_dropped(&self, batch: &StoredBatch) -> bool {
        self.get(&batch.worker).is_some_and(|worker| batch.number < worker.standing.dropped_before)
    }

    /// Changes a worker's record, which is made if there is none.
    pub(super) fn update(
        &mut self,
        name: &str,
        journal: &mut Journal,
        change: impl FnOnce(&mut Standing),
    ) -> WorkerId {
        let next = WorkerId(self.workers.len() as u32 + 1);
        let worker = self.workers.entry(name.into()).or_insert_with(|| Worker::new(name, next));
        self.names.entry(worker.id).or_insert_with(|| name.into());
        change(&mut worker.standing);
        worker.save(journal);
        worker.id
    }

    /// Notes a worker that asks for a job, and whose engine for the run's game has `engine_id`.
    pub(super) fn greet(
        &mut self,
        name: &str,
        request: &LeaseGamesRequest,
        engine_id: &str,
        clock: Clock,
        journal: &mut Journal,
    ) {
        if self.get(name).is_none() {
            self.update(name, journal, |_| ());
        }
        self.hear_from(name, engine_id, clock);
        if let Some(worker) = self.workers.get_mut(name) {
            worker.version.clone_from(&request.version);
            engine_id.clone_into(&mut worker.engine_id);
            worker.net_format = request.net_format;
            worker.threads = request.threads;
            worker.simd.clone_from(&request.simd);
            worker.abilities.clone_from(&request.tests);
            worker.builds = Some(request.engines.clone());
        }
    }

    /// Notes a call from a process whose engine has `engine_id`. That is empty if the call does not show it.
    pub(super) fn hear_from(&mut self, name: &str, engine_id: &str, clock: Clock) {
        if let Some(worker) = self.workers.get_mut(name) {
            worker.note_engine(engine_id, clock.now);
            worker.last_heard = Some(clock.now);
            worker.last_contact = clock.date.as_secs();
        }
    }

    /// Changes what is known of a worker's jobs and speed, which is not stored.
    pub(super) fn update_timing(&mut self, name: &str, change: impl FnOnce(&mut Timing)) {
        if let Some(worker) = self.workers.get_mut(name) {
            change(&mut worker.timing);
        }
    }
}
