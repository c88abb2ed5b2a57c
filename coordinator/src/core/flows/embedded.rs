//! Workers build the engine that the run trains with each net, before they play that net.

use pawl_games::Rng;
use pawl_proto::ids::{NetId, WorkerName};
use pawl_proto::v1::{BuildJob, BuildReport, GamesJob, StoredEmbedded, TestPlayer, TestSetup};

use crate::core::events::{Event, Fault};
use crate::core::games::{Kind, Net, Players};
use crate::core::state::Core;
use crate::core::workers::Embedded;

impl Core {
    /// Takes the engine that the settings name. Games of another commit are played again.
    pub(super) fn adopt_embedded(&mut self) {
        let named = self.config.policy.outside.embedded();
        let current = self.workers.embedded.as_ref().map(|it| (it.engine(), &*it.stored.git_ref));
        if named == current {
            return self.workers.embedded.iter_mut().for_each(Embedded::forget_faults);
        }
        let key = Rng::mix([self.run.lot([]).to_bits(), self.journal.next_serial()]);
        self.workers.embedded = named.map(|(engine, git_ref)| {
            StoredEmbedded {
                engine: engine.into(),
                git_ref: git_ref.into(),
                key,
                ..StoredEmbedded::default()
            }
            .into()
        });
        self.play_again(|games| games.players.engines()[0].is_some() || games.kind.decides());
    }

    /// The build that `worker` needs most, if it lacks any: the champion's comes first.
    pub(super) fn embedded_build_job(&self, worker: &str) -> Option<BuildJob> {
        let embedded = self.workers.embedded.as_ref()?;
        let worker = self.workers.get(worker).filter(|worker| !worker.is_building())?;
        let nets = self.embedded_nets();
        let net = nets.iter().find(|net| embedded.is_due(worker, &net.id, self.clock.now))?;
        let checks = self.config.policy.outside.check_nets;
        let mut player = embedded.player(&net.id);
        player.name += &format!(" with gen:{}", net.generation);
        Some(BuildJob {
            test: 0,
            key: embedded.key(&net.id),
            players: vec![player],
            report_millis: self.report_millis(),
            check_scores: checks,
            check_reading: checks && !embedded.stored.reads_nets,
        })
    }

    /// Takes a report on such a build, and says whether it is wanted.
    pub(in crate::core) fn note_embedded_build(
        &mut self,
        worker: WorkerName,
        report: BuildReport,
    ) -> bool {
        let nets = self.embedded_nets();
        let Some(embedded) = &mut self.workers.embedded else { return false };
        let Some(net) = nets.iter().find(|net| embedded.key(&net.id) == report.key) else {
            return false;
        };
        let mut events = Vec::new();
        if let Some(built) = report.players.first() {
            match &embedded.stored.commit {
                // The reference has moved between two workers' fetches.
                Some(pinned) if *pinned != built.commit => return false,
                Some(_) => {}
                None => {
                    embedded.stored.commit = Some(built.commit.clone());
                    embedded.stored.subject.clone_from(&built.subject);
                    events.push(Event::CommitPinned(embedded.stored.clone()));
                }
            }
        }
        let is_over = report.done || report.fault.is_some();
        if is_over && embedded.note(&worker, report.key, report.fault.clone(), self.clock.now) {
            events.push(Event::BuildFailed {
                worker,
                fault: report.fault.clone().unwrap_or_default(),
            });
        }
        embedded.stored.reads_nets |= report.done && self.config.policy.outside.check_nets;
        events.into_iter().for_each(|event| self.announce(event));
        if let Some(fault) = &report.fault {
            self.abandon_tests_of(&net.id, fault);
        }
        if is_over {
            self.save();
        }
        report.fault.is_none()
    }

    /// Notes that `worker` has built the engine for `players`, and cannot play with it.
    pub(in crate::core) fn note_embedded_fault(
        &mut self,
        worker: &str,
        players: &Players,
        fault: String,
    ) {
        let Some(embedded) = &mut self.workers.embedded else { return };
        let key = embedded.key(&players.first.id);
        if embedded.note(&worker.into(), key, Some(fault.clone()), self.clock.now) {
            self.announce(Event::BuildFailed { worker: worker.into(), fault: fault.clone() });
        }
        self.abandon_tests_of(&players.first.id, &fault);
    }

    /// Why the engine cannot be had with `net`, if every connected worker that may build it has failed to.
    pub(crate) fn embedded_fault(&self, net: &NetId) -> Option<(&WorkerName, &str)> {
        let embedded = self.workers.embedded.as_ref()?;
        let able = self.workers.connected(self.lately()).filter(|it| embedded.may_be_built_by(it));
        let faults = able.map(|worker| Some((&worker.name, embedded.fault(worker, net)?)));
        faults.collect::<Option<Vec<_>>>()?.pop()
    }

    /// Whether the engine is among `players`.
    pub(super) fn has_embedded(&self, players: &Players) -> bool {
        let embedded = self.workers.embedded.as_ref();
        embedded.is_some_and(|embedded| players.engines().contains(&Some(embedded.engine())))
    }

    pub(super) fn may_build_the_engine(&self, worker: &str) -> bool {
        let embedded = self.workers.embedded.as_ref().zip(self.workers.get(worker));
        embedded.is_some_and(|(embedded, worker)| embedded.may_be_built_by(worker))
    }

    /// What tells a worker which builds play `job`, if the engine plays in it.
    pub(super) fn embedded_setup(&self, job: &GamesJob) -> Option<TestSetup> {
        let embedded = self.workers.embedded.as_ref()?;
        let mut players = job.test_players();
        let mut built =
            players.iter_mut().filter(|it| it.engine == embedded.engine() && !it.net.is_empty());
        let mut has_any = false;
        for player in &mut built {
            let own = embedded.player(&player.net);
            *player = TestPlayer {
                nodes: player.nodes,
                time_control: player.time_control.clone(),
                ..own
            };
            has_any = true;
        }
        has_any.then(|| TestSetup {
            players: players.into(),
            clock_percent: 100,
            ..TestSetup::default()
        })
    }

    /// The nets that the engine is to play now.
    pub(crate) fn embedded_nets(&self) -> Vec<Net> {
        let engine = self.workers.embedded.as_ref().map(Embedded::engine);
        let champion = self.candidates.champion();
        let self_play = self.players(champion.clone(), champion.clone());
        let has_self_play = !self.config.learners.is_empty() && !self.is_finishing();
        let tests = self.tests.iter().map(|test| &test.players);
        let nets = |players: &Players| {
            let nets = [&players.first, &players.second].into_iter().zip(players.engines());
            let own =
                nets.filter(|(net, its)| its.is_some() && *its == engine && !net.id.is_empty());
            own.map(|(net, _)| net.clone()).collect::<Vec<_>>()
        };
        has_self_play.then_some(&self_play).into_iter().chain(tests).flat_map(nets).collect()
    }

    /// Ends the gate or the rating matches of a net that nobody can build. If the champion cannot be
    /// built either, the fault is the engine's and not the net's, so they wait.
    fn abandon_tests_of(&mut self, net: &NetId, fault: &str) {
        let champion = &self.candidates.champion().id;
        if self.embedded_fault(net).is_none() || self.embedded_fault(champion).is_some() {
            return;
        }
        let has_it = |players: &Players| players.first.id == *net || players.second.id == *net;
        let may_end = |kind: Kind| kind.is_gate() || kind == Kind::Rating;
        for test in self.tests.ids(|test| may_end(test.kind) && has_it(&test.players)) {
            self.abandon_test(test, &Fault::Unbuildable(fault).to_string());
        }
    }
}
