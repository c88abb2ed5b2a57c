//! All the processes that go by one name.

use std::time::Duration;

use pawl_proto::ids::{JobId, WorkerId, WorkerName};
use pawl_proto::v1::{EngineCopy, StoredWorker, TestAbilities};

use crate::core::games::{Net, reads_format};
use crate::core::journal::Journal;
use crate::core::records::{Key, Table};

/// A name that shows more engines than this is remembered with the latest.
const MAX_ENGINES: usize = 4;

#[derive(Default)]
pub(crate) struct Worker {
    pub(crate) name: WorkerName,
    pub(crate) id: WorkerId,
    pub(crate) standing: Standing,
    pub(crate) timing: Timing,
    /// What its process that asked last has declared: its version of Pawl, the id of its engine for the
    /// run's game, and the newest net format that it reads.
    pub(crate) version: String,
    pub(crate) engine_id: String,
    pub(crate) net_format: u32,
    /// The engines of all its processes, and when each was last heard of. The latest comes last.
    engines: Vec<(String, Duration)>,
    pub(crate) threads: u32,
    pub(crate) simd: String,
    /// In seconds since 1970.
    pub(crate) last_contact: u64,
    /// Whether every verdict that rests on it says so. Older records do not.
    pub(crate) is_traced: bool,
    /// What its process that asked last can do for tests, unless that is too old to say.
    pub(crate) abilities: Option<TestAbilities>,
    pub(super) last_heard: Option<Duration>,
    /// Its outside engines, which are unknown until it has asked for a job.
    pub(super) builds: Option<Vec<EngineCopy>>,
}

/// What it has done, and how far it is trusted.
#[derive(Default)]
pub(crate) struct Standing {
    pub(crate) games: u64,
    pub(crate) audits_passed: u64,
    /// Why it is quarantined, if it is.
    pub(crate) quarantine: Option<String>,
    /// Its batches before this one are not trained on.
    pub(crate) dropped_before: u64,
}

/// What its jobs have shown since the coordinator started.
#[derive(Default)]
pub(crate) struct Timing {
    /// Of one thread.
    pub(crate) nodes_per_second: Option<f64>,
    /// Of one thread in self-play.
    pub(crate) positions_per_second: Option<f64>,
    /// The jobs that it was given, among which are all that it holds.
    pub(crate) leases: Vec<JobId>,
    /// The oldest audit that it was given and that may still be open, and when that was.
    pub(crate) owed_audit: Option<(JobId, Duration)>,
    /// Why it last handed one of the run's jobs back, and when that was.
    pub(crate) handed_back: Option<(String, Duration)>,
}

impl Worker {
    pub(super) fn new(name: &str, id: WorkerId) -> Self {
        Self { name: name.into(), id, is_traced: true, ..Self::default() }
    }

    pub(super) fn restore(stored: StoredWorker) -> Self {
        Self {
            name: WorkerName(stored.name),
            id: WorkerId(stored.number),
            standing: Standing {
                games: stored.games,
                audits_passed: stored.audits_passed,
                quarantine: stored.quarantine,
                dropped_before: stored.dropped_before,
            },
            last_contact: stored.last_contact,
            is_traced: stored.is_traced,
            ..Self::default()
        }
    }

    pub(super) fn save(&self, journal: &mut Journal) {
        let stored = StoredWorker {
            name: self.name.to_string(),
            number: self.id.0,
            games: self.standing.games,
            audits_passed: self.standing.audits_passed,
            quarantine: self.standing.quarantine.clone(),
            dropped_before: self.standing.dropped_before,
            last_contact: self.last_contact,
            is_traced: self.is_traced,
        };
        journal.put(Key { table: Table::Worker, name: stored.name.clone() }, &stored);
    }

    /// Whether it has called `since` then, and may play.
    pub(crate) fn is_connected(&self, since: Duration) -> bool {
        self.standing.quarantine.is_none() && self.last_heard >= Some(since)
    }

    /// Whether it may play, and has not called since the coordinator started.
    pub(crate) fn is_unheard(&self) -> bool {
        self.standing.quarantine.is_none() && self.last_heard.is_none()
    }

    /// Whether it has said what it can do. After a restart, one that is still at its last job has not.
    pub(crate) fn is_known(&self) -> bool {
        self.builds.is_some()
    }

    /// Whether its process that asked last can do a job that needs `engine_id`, which may be empty.
    pub(crate) fn has_engine(&self, engine_id: &str) -> bool {
        engine_id.is_empty() || self.engine_id == engine_id
    }

    /// The engines of its processes that have called `since` then.
    pub(crate) fn engines(&self, since: Duration) -> impl Iterator<Item = &str> {
        self.engines.iter().filter(move |(_, heard)| *heard >= since).map(|(id, _)| id.as_str())
    }

    pub(super) fn note_engine(&mut self, engine_id: &str, now: Duration) {
        if !engine_id.is_empty() {
            self.engines.retain(|(id, _)| id != engine_id);
            self.engines.push((engine_id.to_owned(), now));
            self.engines.drain(..self.engines.len().saturating_sub(MAX_ENGINES));
        }
    }

    pub(crate) fn reads_format(&self, format: u32) -> bool {
        reads_format(self.net_format, format)
    }

    pub(crate) fn reads(&self, net: &Net) -> bool {
        net.is_read_by(self.net_format)
    }

    pub(crate) fn is_building(&self) -> bool {
        self.abilities.as_ref().is_some_and(|its| its.building)
    }

    pub(crate) fn builds(&self) -> &[EngineCopy] {
        self.builds.as_deref().unwrap_or_default()
    }
}

impl Timing {
    /// Notes that a job of `nodes` took `time`. The mean is geometric, to follow a fall as fast as a rise.
    pub(crate) fn note_finished(&mut self, nodes: f64, time: Duration) {
        if let Some(speed) = rate(nodes, time) {
            self.nodes_per_second = Some((speed * self.nodes_per_second.unwrap_or(speed)).sqrt());
        }
    }

    /// Notes that `time` was not enough for a job of `nodes`.
    pub(crate) fn note_unfinished(&mut self, nodes: f64, time: Duration) {
        if let Some(at_most) = rate(nodes, time) {
            self.nodes_per_second = Some(at_most.min(self.nodes_per_second.unwrap_or(at_most)));
        }
    }

    /// Notes that self-play gave `positions` in `time`.
    pub(crate) fn note_self_play(&mut self, positions: u32, time: Duration) {
        if let Some(pace) = rate(positions.into(), time) {
            let earlier = self.positions_per_second.unwrap_or(pace);
            self.positions_per_second = Some(pace.midpoint(earlier));
        }
    }
}

fn rate(amount: f64, time: Duration) -> Option<f64> {
    (!time.is_zero()).then(|| amount / time.as_secs_f64())
}
