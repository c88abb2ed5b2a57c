//! Outside engines. The run knows them by name only, and holds all workers to one build of each: the
//! first that it is shown, for as long as any worker has that one.

use std::collections::BTreeSet;
use std::time::Duration;

use pawl_proto::v1::{EngineCopy, StoredEngine};

use super::Workers;
use super::embedded::Embedded;
use super::worker::Worker;
use crate::core::games::Players;

/// Why the jobs for an outside engine pass a worker by.
pub(crate) enum EngineProblem<'w> {
    Missing,
    OtherBuild {
        its: &'w EngineCopy,
        runs: &'w EngineCopy,
    },
    /// The run trains that engine, and the worker's has no option that takes a net.
    LoadsNoNets,
}

impl Workers {
    /// The run's build of an engine, once a worker has shown one.
    pub(crate) fn build(&self, engine: &str) -> Option<&EngineCopy> {
        self.builds.get(engine)?.copy.as_ref()
    }

    pub(crate) fn forfeits(&self, engine: &str) -> u64 {
        let embedded = self.embedded_as(engine, true).map_or(0, |it| it.stored.forfeits);
        embedded + self.builds.get(engine).map_or(0, |build| build.forfeits)
    }

    /// How many of those that have called `since` then have the run's build.
    pub(crate) fn count_with(&self, engine: &str, since: Duration) -> usize {
        self.connected(since).filter(|worker| self.usable_build(worker, engine).is_some()).count()
    }

    /// After a restart, a worker that is still at its last job has not shown its engines.
    pub(crate) fn is_build_gone(&self, engine: &str, since: Duration) -> bool {
        self.connected(since).all(Worker::is_known) && self.count_with(engine, since) == 0
    }

    /// Whether `worker` has what `players` need.
    pub(crate) fn can_play(&self, worker: &Worker, players: &Players) -> bool {
        let nets = [&players.first, &players.second];
        nets.into_iter().zip(players.engines()).all(|(net, engine)| {
            if !worker.reads(net) {
                return false;
            }
            let Some(engine) = engine else { return !net.is_outside() };
            match self.embedded_as(engine, !net.id.is_empty()) {
                Some(embedded) => embedded.is_built_by(worker, &net.id),
                None => self
                    .usable_build(worker, engine)
                    .is_some_and(|it| it.takes_nets || net.id.is_empty()),
            }
        })
    }

    /// The same, but a worker that has not said what it has since a restart counts as able.
    pub(crate) fn may_play(&self, worker: &Worker, players: &Players) -> bool {
        !worker.is_known() || self.can_play(worker, players)
    }

    /// The run's engine from git, if that is what plays as `engine`. Without a net it is the anchor's program.
    fn embedded_as(&self, engine: &str, loads_net: bool) -> Option<&Embedded> {
        self.embedded.as_ref().filter(|embedded| loads_net && embedded.engine() == engine)
    }

    /// The outside engines of `players`, if no connected worker has them all, in any build.
    pub(crate) fn lacking_engines(
        &self,
        players: &Players,
        since: Duration,
    ) -> Option<Vec<String>> {
        let programs =
            needs(players).filter(|&(engine, net)| self.embedded_as(engine, net).is_none());
        self.lacking(&programs.collect::<Vec<_>>(), since)
    }

    /// The same for these engines, each with whether it is to load a net.
    pub(crate) fn lacking(&self, needs: &[(&str, bool)], since: Duration) -> Option<Vec<String>> {
        let has_all = |worker: &Worker| {
            needs.iter().all(|&(engine, loads_net)| {
                let serves = |build: &EngineCopy| build.takes_nets || !loads_net;
                worker.builds().iter().any(|build| build.name == engine && serves(build))
            })
        };
        let mut engines: Vec<_> = needs.iter().map(|&(engine, _)| engine.to_owned()).collect();
        engines.dedup();
        (!engines.is_empty() && !self.connected(since).any(has_all)).then_some(engines)
    }

    pub(crate) fn problem<'w>(
        &'w self,
        worker: &'w Worker,
        engine: &str,
        is_trained: bool,
    ) -> Option<EngineProblem<'w>> {
        let Some(its) = worker.builds().iter().find(|build| build.name == engine) else {
            return Some(EngineProblem::Missing);
        };
        match self.build(engine) {
            Some(runs) if its.fingerprint != runs.fingerprint => {
                Some(EngineProblem::OtherBuild { its, runs })
            }
            _ => (is_trained && !its.takes_nets).then_some(EngineProblem::LoadsNoNets),
        }
    }

    pub(in crate::core) fn keep_builds_of(&mut self, engines: &BTreeSet<String>) {
        self.builds.retain(|engine, _| engines.contains(engine));
    }

    pub(in crate::core) fn adopt(&mut self, build: EngineCopy) {
        self.builds.insert(build.name.clone(), StoredEngine { copy: Some(build), forfeits: 0 });
    }

    pub(in crate::core) fn count_forfeits(&mut self, players: &Players, forfeits: [u32; 2]) {
        for (engine, count) in players.engines().into_iter().zip(forfeits) {
            if let Some(build) = engine.and_then(|engine| self.builds.get_mut(engine)) {
                build.forfeits += u64::from(count);
            } else if let Some(embedded) = self.embedded.as_mut().filter(|_| engine.is_some()) {
                embedded.stored.forfeits += u64::from(count);
            }
        }
    }

    fn usable_build<'w>(&self, worker: &'w Worker, engine: &str) -> Option<&'w EngineCopy> {
        let fingerprint = &self.build(engine)?.fingerprint;
        worker.builds().iter().find(|its| its.name == engine && its.fingerprint == *fingerprint)
    }
}

/// Each outside engine of `players`, and whether it is to load a net.
fn needs(players: &Players) -> impl Iterator<Item = (&str, bool)> {
    let loads_net = [&players.first, &players.second].map(|net| !net.id.is_empty());
    let engines = players.engines().into_iter().zip(loads_net);
    engines.filter_map(|(engine, loads_net)| Some((engine?, loads_net)))
}
