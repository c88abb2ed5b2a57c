//! The engine that a run trains, when workers build it from git with each net in it. The first commit
//! that a worker reports holds for all, until the settings name another.

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_games::Rng;
use pawl_proto::ids::{NetId, WorkerName};
use pawl_proto::v1::{StoredEmbedded, TestPlayer};

use super::worker::Worker;

/// A worker that has failed at a build tries it again after this long, since the cause may have passed.
const RETRY_INTERVAL: Duration = Duration::from_secs(600);

pub(crate) struct Embedded {
    pub(crate) stored: StoredEmbedded,
    /// The builds that have failed since the coordinator started, by their workers and their keys.
    faults: BTreeMap<(WorkerName, u64), Fault>,
}

struct Fault {
    why: String,
    time: Duration,
}

impl From<StoredEmbedded> for Embedded {
    fn from(stored: StoredEmbedded) -> Self {
        Self { stored, faults: BTreeMap::new() }
    }
}

impl Embedded {
    pub(crate) fn engine(&self) -> &str {
        &self.stored.engine
    }

    /// What workers know its build with `net` by.
    pub(crate) fn key(&self, net: &NetId) -> u64 {
        Rng::mix([self.stored.key].into_iter().chain(net.bytes().map(u64::from)))
    }

    /// The engine with `net` in it.
    pub(crate) fn player(&self, net: &str) -> TestPlayer {
        let StoredEmbedded { engine, git_ref, commit, .. } = self.stored.clone();
        let name = format!("git:{engine}@{git_ref}");
        TestPlayer { name, engine, git_ref, commit, net: net.to_owned(), ..TestPlayer::default() }
    }

    pub(crate) fn may_be_built_by(&self, worker: &Worker) -> bool {
        worker.abilities.as_ref().is_some_and(|its| its.repositories.contains(&self.stored.engine))
    }

    /// Whether `worker` has built it with `net`, and has not failed with that build since.
    pub(crate) fn is_built_by(&self, worker: &Worker, net: &NetId) -> bool {
        worker.abilities.as_ref().is_some_and(|its| its.built.contains(&self.key(net)))
            && self.fault(worker, net).is_none()
    }

    /// Why `worker` has last failed to build it with `net`, if it has.
    pub(crate) fn fault(&self, worker: &Worker, net: &NetId) -> Option<&str> {
        self.faults.get(&(worker.name.clone(), self.key(net))).map(|fault| fault.why.as_str())
    }

    /// Whether `worker` should build it with `net` at the time `now`.
    pub(crate) fn is_due(&self, worker: &Worker, net: &NetId, now: Duration) -> bool {
        let fault = self.faults.get(&(worker.name.clone(), self.key(net)));
        let has_just_failed = fault.is_some_and(|fault| now < fault.time + RETRY_INTERVAL);
        self.may_be_built_by(worker) && !self.is_built_by(worker, net) && !has_just_failed
    }

    /// Notes how a build has ended, and says whether it has failed for a new reason.
    pub(in crate::core) fn note(
        &mut self,
        worker: &WorkerName,
        key: u64,
        fault: Option<String>,
        time: Duration,
    ) -> bool {
        let earlier = self.faults.remove(&(worker.clone(), key));
        let Some(why) = fault else { return false };
        let is_new = earlier.is_none_or(|earlier| earlier.why != why);
        self.faults.insert((worker.clone(), key), Fault { why, time });
        is_new
    }

    pub(in crate::core) fn forget_faults(&mut self) {
        self.faults.clear();
    }
}
