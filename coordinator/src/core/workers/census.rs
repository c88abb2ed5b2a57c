//! How many workers have each version of Pawl's engine. A test is played by one version throughout.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Worker, Workers};

/// A test stays with an engine that has at least one worker for so many of the leading engine's.
const LEAST_SHARE: usize = 10;

pub(crate) struct Census<'w> {
    workers: BTreeMap<&'w str, usize>,
    /// The coordinator's own engine.
    own: &'w str,
}

impl Workers {
    /// Counts the `wanted` workers that have called `since` then.
    pub(crate) fn census<'w>(
        &'w self,
        own: &'w str,
        since: Duration,
        wanted: impl Fn(&Worker) -> bool,
    ) -> Census<'w> {
        let mut workers = BTreeMap::new();
        let counted = self.connected(since).filter(|worker| wanted(worker));
        for engine_id in counted.flat_map(|worker| worker.engines(since)) {
            *workers.entry(engine_id).or_default() += 1;
        }
        Census { workers, own }
    }
}

impl Census<'_> {
    /// Whether no engine is on more workers. The coordinator's own wins a tie, so one worker cannot get a
    /// test to itself by claiming an engine that nobody can audit.
    pub(crate) fn leads(&self, engine_id: &str) -> bool {
        let rank = |id: &str| (self.count(id), id == self.own);
        self.workers.keys().all(|other| rank(other) <= rank(engine_id))
    }

    /// Whether a test that this engine began can still be played and audited in good time.
    pub(crate) fn sustains(&self, engine_id: &str) -> bool {
        let count = self.count(engine_id);
        let most = self.workers.values().copied().max().unwrap_or(0);
        self.leads(engine_id) || count > 1 && count * LEAST_SHARE >= most
    }

    /// Whether no worker has it, and none is to be expected.
    pub(crate) fn has_lost(&self, engine_id: &str) -> bool {
        !engine_id.is_empty() && engine_id != self.own && self.count(engine_id) == 0
    }

    fn count(&self, engine_id: &str) -> usize {
        self.workers.get(engine_id).copied().unwrap_or(0)
    }
}
