//! The queue of tests, on simulated workers that can build the engine `toy` and have the program `mine`.

mod builds;
mod datagen;
mod embedded;
mod results;
mod sharing;

use pawl_proto::ids::QueueId;
use pawl_proto::v1::{
    BuildJob, BuildReport, BuiltPlayer, EngineCopy, GamesJob, LeaseGamesRequest, Test,
    TestAbilities, TestAction, TestChange, TestKind, TestPlayer, TestSpec, TestSprt,
};

use super::world::{World, holder, play};
use crate::core::{Assignment, Refusal};
use crate::view;

pub(super) const SPRT: TestSprt =
    TestSprt { elo0: 0.0, elo1: 50.0, alpha: 0.05, beta: 0.05, normalized: false };

/// One of Pawl's nets, with this true Elo.
pub(super) fn net(elo: i32) -> TestPlayer {
    let net = format!("net rated {elo}");
    TestPlayer { name: net.clone(), net, nodes: 1000, ..TestPlayer::default() }
}

pub(super) fn from_git(elo: i32) -> TestPlayer {
    TestPlayer { engine: "toy".into(), git_ref: "main".into(), ..net(elo) }
}

pub(super) fn spec(players: &[TestPlayer], max_pairs: u32) -> TestSpec {
    let kind = if players.len() == 2 { TestKind::Match } else { TestKind::Gauntlet };
    TestSpec { kind: kind.into(), players: players.into(), max_pairs, ..TestSpec::default() }
}

/// The report of a build that has worked.
pub(super) fn built(job: &BuildJob, commit: &str, bench: u64, nps: u64) -> BuildReport {
    let player = BuiltPlayer { commit: commit.into(), bench, nps, ..BuiltPlayer::default() };
    let players = vec![player; job.players.len()];
    BuildReport { key: job.key, test: job.test, players, done: true, ..BuildReport::default() }
}

/// What a worker says of itself, once it has built the tests with the keys in `built`.
pub(super) fn able(request: LeaseGamesRequest, built: Vec<u64>) -> LeaseGamesRequest {
    let abilities = TestAbilities { repositories: vec!["toy".into()], built, ..Default::default() };
    LeaseGamesRequest { tests: Some(abilities), threads: 1, ..request }
}

fn only_testing() -> World {
    World::new(1, |config| config.learners.clear())
}

struct Machine {
    process: u64,
    built: Vec<u64>,
    /// That of its program.
    fingerprint: &'static str,
}

impl Machine {
    fn new(process: u64) -> Self {
        Self { process, built: Vec::new(), fingerprint: "first" }
    }

    fn name(&self) -> String {
        holder(self.process).name
    }

    fn ask(&self, world: &mut World) -> Option<Assignment> {
        let program = EngineCopy {
            name: "mine".into(),
            fingerprint: self.fingerprint.into(),
            ..Default::default()
        };
        let request = LeaseGamesRequest { engines: vec![program], ..world.request() };
        let assignment =
            world.core.lease_work(&holder(self.process), &able(request, self.built.clone()));
        world.commit();
        assignment.unwrap()
    }

    fn games(&self, world: &mut World) -> Option<GamesJob> {
        self.ask(world).map(|assignment| match assignment {
            Assignment::Games(spec) => spec.job(),
            _ => panic!("it is no job of games"),
        })
    }

    fn build_job(&self, world: &mut World) -> BuildJob {
        let Some(Assignment::Build(job)) = self.ask(world) else { panic!("it is no build") };
        job
    }

    fn report(&mut self, world: &mut World, report: BuildReport) -> bool {
        let key = report.done.then_some(report.key);
        let is_wanted = world.core.note_build(&self.name(), report).unwrap();
        self.built.extend(key.filter(|_| is_wanted));
        world.commit();
        is_wanted
    }

    /// Plays one job in a second, and gives it.
    fn play(&self, world: &mut World) -> Option<GamesJob> {
        let job = self.games(world)?;
        world.wait(1);
        world.submit(self.process, &job, play(&job)).unwrap();
        Some(job)
    }

    fn play_all(&self, world: &mut World) {
        while self.play(world).is_some() {}
    }
}

impl World {
    fn add(&mut self, spec: TestSpec) -> QueueId {
        let id = self.core.add_test(spec).unwrap();
        self.commit();
        id
    }

    fn test(&self, id: QueueId) -> Test {
        view::test_detail(&self.core, self.core.queued_test(id).unwrap())
    }

    fn act(&mut self, id: QueueId, action: TestAction) -> Result<QueueId, Refusal> {
        self.change(TestChange { id: id.0, action: action.into(), ..TestChange::default() })
    }

    fn change(&mut self, change: TestChange) -> Result<QueueId, Refusal> {
        let changed = self.core.change_test(change);
        self.commit();
        changed
    }
}
