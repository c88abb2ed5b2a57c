//! Whether a worker can play a test.

use pawl_proto::v1::TestPlayer;

use super::test::QueuedTest;
use crate::core::workers::Worker;

/// Why a worker cannot. Later ones are nearer to being able to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unfit {
    /// Its version of Pawl knows no such test, or cannot read its nets.
    TooOld,
    /// Its version of Pawl's engine is not the one that the test began with.
    OtherEngine,
    NoRepository(String),
    NoEngine(String),
    /// Its program is not the one that the test began with.
    OtherBuild(String),
    LoadsNoNets(String),
    /// It has no tables for this many pieces.
    NoTablebases(u32),
    /// It has fewer threads than these.
    TooFewThreads(u32),
    Barred,
    Failed(String),
}

impl QueuedTest {
    pub(crate) fn unfit(&self, worker: &Worker) -> Option<Unfit> {
        let contribution = self.workers.get(&worker.name);
        let pieces = self.spec.syzygy_pieces;
        let threads = self.spec.players.iter().map(TestPlayer::threads).max().unwrap_or(1);
        if let Some(fault) = contribution.and_then(|its| its.fault.clone()) {
            Some(Unfit::Failed(fault))
        } else if contribution.is_some_and(|its| its.is_barred) {
            Some(Unfit::Barred)
        } else if worker.abilities.is_none() && !(self.is_watched || self.is_deterministic())
            || self.spec.players.iter().any(|player| !worker.reads_format(player.net_format))
        {
            Some(Unfit::TooOld)
        } else if !worker.has_engine(&self.engine_id) {
            Some(Unfit::OtherEngine)
        } else if let Some(lack) = self.spec.players.iter().find_map(|it| lack(worker, it)) {
            Some(lack)
        } else if worker.abilities.as_ref().map_or(0, |its| its.syzygy_pieces) < pieces {
            Some(Unfit::NoTablebases(pieces))
        } else {
            (threads > worker.threads.max(1)).then_some(Unfit::TooFewThreads(threads))
        }
    }

    /// Whether `worker` has built all that it needs to.
    pub(crate) fn is_built_by(&self, worker: &Worker) -> bool {
        !self.spec.players.iter().any(TestPlayer::is_from_git)
            || worker.abilities.as_ref().is_some_and(|its| its.built.contains(&self.key))
    }
}

fn lack(worker: &Worker, player: &TestPlayer) -> Option<Unfit> {
    let engine = &player.engine;
    if player.is_from_git() {
        let has = worker.abilities.as_ref().is_some_and(|its| its.repositories.contains(engine));
        return (!has).then(|| Unfit::NoRepository(engine.clone()));
    }
    match worker.builds().iter().find(|build| build.name == *engine) {
        _ if engine.is_empty() => None,
        None => Some(Unfit::NoEngine(engine.clone())),
        Some(build)
            if !player.fingerprint.is_empty() && build.fingerprint != player.fingerprint =>
        {
            Some(Unfit::OtherBuild(engine.clone()))
        }
        Some(build) => (!player.net.is_empty() && !build.takes_nets)
            .then(|| Unfit::LoadsNoNets(engine.clone())),
    }
}
