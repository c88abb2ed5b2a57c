//! Outside engines. The run knows them by name only, and holds all workers to one copy of each: the
//! first that it is shown, for as long as any worker has that one.

use std::collections::BTreeSet;

use pawl_proto::v1::{EngineCopy, Lineup, NetInfo, OutsideEngine, StoredEngine, StoredGames};

use super::{Core, ROLL_CALL};

impl Core {
    /// How games between `nets` are played: by the engine that is being trained, if it can take both.
    pub(super) fn lineup_for(&self, nets: [&NetInfo; 2]) -> Option<Lineup> {
        let name = self.terms.policy.outside.trained()?;
        nets.iter().all(|net| net.kind == self.terms.outside_kind).then(|| Lineup {
            first_engine: name.to_owned(),
            second_engine: name.to_owned(),
            ..Lineup::default()
        })
    }

    /// Takes the copies that `worker` has shown for the run's, where the run has none that is in use.
    pub(super) fn review_engines(&mut self, worker: &str) {
        let needed = self.needed_engines();
        self.run.engines.retain(|name, _| needed.contains(name));
        for copy in self.roster.engines_of(worker).to_vec() {
            let known = self.run_copy(&copy.name).is_some();
            let is_gone = || {
                self.now > ROLL_CALL
                    && self.roster.knows_all_engines(self.lately())
                    && self.workers_with(&copy.name) == 0
            };
            if needed.contains(&copy.name) && (!known || is_gone()) {
                self.adopt_copy(copy, worker, known);
            }
        }
    }

    /// Whether `worker` has what `games` need.
    pub(super) fn can_play(&self, worker: &str, games: &StoredGames) -> bool {
        needs(games).all(|(name, net)| {
            self.usable_copy(worker, name).is_some_and(|copy| copy.takes_nets || !net)
        })
    }

    /// Why jobs for outside engines pass `worker` by.
    pub(super) fn engine_notices(&self, worker: &str) -> Vec<String> {
        let notice = |name: String| {
            let copy = self.roster.engines_of(worker).iter().find(|copy| copy.name == name);
            let why = match (copy, self.run_copy(&name)) {
                (None, _) => format!("it has no engine {name}; name it with --engine {name}=PATH"),
                (Some(its), Some(runs)) if its.fingerprint != runs.fingerprint => {
                    format!("its {name} is {}, and the run's is {}", describe(its), describe(runs))
                }
                (Some(its), _)
                    if !its.takes_nets && self.terms.policy.outside.trained() == Some(&name) =>
                {
                    format!(
                        "its {name} has no option to be handed nets by; name that as its net_option"
                    )
                }
                _ => return None,
            };
            Some(why)
        };
        self.needed_engines().into_iter().filter_map(notice).collect()
    }

    pub(super) fn note_forfeits(&mut self, lineup: &Lineup, forfeits: [u32; 2]) {
        for (name, count) in lineup.engines().into_iter().zip(forfeits) {
            if let Some(engine) = name.and_then(|name| self.run.engines.get_mut(name)) {
                engine.forfeits += u64::from(count);
            }
        }
    }

    pub(super) fn describe_engines(&self) -> Vec<OutsideEngine> {
        let describe = |name: String| OutsideEngine {
            identity: self.run_copy(&name).map(|copy| copy.identity.clone()),
            workers: self.workers_with(&name) as u32,
            forfeits: self.run.engines.get(&name).map_or(0, |engine| engine.forfeits),
            name,
        };
        self.needed_engines().into_iter().map(describe).collect()
    }

    /// Why no connected worker could play `games`, whichever copies the run takes.
    pub(super) fn lack_for(&self, games: &StoredGames) -> Option<String> {
        let has_all = |worker| {
            let copies = self.roster.engines_of(worker);
            needs(games).all(|(name, net)| {
                copies.iter().any(|copy| copy.name == name && (copy.takes_nets || !net))
            })
        };
        let mut names: Vec<_> = needs(games).map(|(name, _)| name).collect();
        names.dedup();
        let is_met = names.is_empty() || self.roster.connected(self.lately()).any(has_all);
        (!is_met).then(|| lack_of(&names))
    }

    fn needed_engines(&self) -> BTreeSet<String> {
        let outside = &self.terms.policy.outside;
        let lineups =
            self.matches.values().filter(|open| !open.ended).flat_map(|open| &open.lineup);
        let names = lineups.flat_map(Lineup::engines).chain([outside.trained(), outside.anchor()]);
        names.flatten().map(str::to_owned).collect()
    }

    fn run_copy(&self, name: &str) -> Option<&EngineCopy> {
        self.run.engines.get(name)?.copy.as_ref()
    }

    fn usable_copy(&self, worker: &str, name: &str) -> Option<&EngineCopy> {
        let fingerprint = &self.run_copy(name)?.fingerprint;
        self.roster
            .engines_of(worker)
            .iter()
            .find(|copy| copy.name == name && copy.fingerprint == *fingerprint)
    }

    fn workers_with(&self, name: &str) -> usize {
        self.roster
            .connected(self.lately())
            .filter(|worker| self.usable_copy(worker, name).is_some())
            .count()
    }

    /// A match is played by one copy from its first pair to its last.
    fn adopt_copy(&mut self, copy: EngineCopy, worker: &str, replaces: bool) {
        let (name, described) = (copy.name.clone(), describe(&copy));
        self.note_event(format!("The engine {name} is {described}, as {worker} has it"));
        self.run.engines.insert(name.clone(), StoredEngine { copy: Some(copy), forfeits: 0 });
        if replaces {
            self.play_again(|games| {
                games.lineup.iter().flat_map(Lineup::engines).any(|its| its == Some(&name))
            });
        }
    }
}

/// Each outside engine of `games`, and whether it is to be handed a net.
fn needs(games: &StoredGames) -> impl Iterator<Item = (&str, bool)> {
    let has_net =
        [&games.first, &games.second].map(|net| net.as_ref().is_some_and(|net| !net.id.is_empty()));
    let engines = games.lineup.iter().flat_map(Lineup::engines).zip(has_net);
    engines.filter_map(|(name, has_net)| Some((name?, has_net)))
}

pub(super) fn lack_of(engines: &[&str]) -> String {
    let flags: Vec<_> = engines.iter().map(|name| format!("--engine {name}=PATH")).collect();
    let names = engines.join(" and the engine ");
    format!("no connected worker has the engine {names}; start one with {}", flags.join(" "))
}

fn describe(copy: &EngineCopy) -> String {
    format!("{} ({:.12})", copy.identity, copy.fingerprint)
}
