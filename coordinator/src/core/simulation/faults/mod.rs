//! Seeded schedules in which messages are lost, late, doubled and reordered, processes die, one
//! worker lies, the admin gives every kind of command, and the coordinator crashes before and after
//! its writes. `PAWL_SCHEDULES` says how many there are.

mod checks;
mod commands;
mod messages;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use pawl_games::Rng;
use pawl_proto::v1::{
    BuildJob, GamesJob, Generation, Holder, JobRef, ScoringJob, TestAction, TestChange, TrainingJob,
};

use super::world::{Disk, World, holder, learner};
use crate::core::games::Kind;

const USUAL_SCHEDULES: u64 = 1000;
const SEEDS_THAT_FOUND_FAULTS: [u64; 1] = [6241];
const EVENTS: usize = 700;
const WORKERS: u64 = 4;
const LIAR: u64 = 3;
const SELECTION_PAIRS: u32 = 6;
const MIN_PAIRS: u32 = 4;
const PROMOTION_PAIRS: u32 = 2;

/// Each kind of job must be done, and count, in some schedules.
const JOBS: &[&str] = &[
    "self-play",
    "selection",
    "verification",
    "reverification",
    "rating",
    "anchor",
    "exhibition",
    "games of an outside engine",
    "build",
    "job that is handed back",
    "job that has failed",
    "audit of games",
    "audit on an earlier engine",
    "audit for a verdict",
    "scoring",
    "audit of scoring",
    "training",
    "failed training",
];
const OUTCOMES: &[&str] = &[
    "verdict that had to be audited",
    "promotion that had to be sampled",
    "verdict in doubt",
    "confirmed promotion",
    "promotion that is undone",
    "finished test",
    "several candidates at the gates",
];

const COMMANDS: &[&str] = &[
    "import",
    "import to score",
    "import of a lost part",
    "submit",
    "start a match",
    "close a match",
    "add a test",
    "change a test",
    "measure",
    "pause",
    "full disk",
    "rollback",
    "settings",
    "upgrade",
    "drop",
    "quarantine",
    "pardon",
    "reset or switch",
];

/// A job comes with the id of the engine that its worker had. Another engine gives other results.
#[derive(Clone)]
enum Message {
    Lease(Holder),
    Games(Holder, GamesJob, String),
    Scoring(Holder, ScoringJob, String),
    Build(Holder, BuildJob),
    Progress(Holder, Option<JobRef>),
    Played(Holder, GamesJob, String),
    Scored(Holder, ScoringJob, String),
    /// For a result that counted and was kept: its run and its file.
    Receipt(String, String),
    LeaseTraining(Holder),
    Training(Holder, TrainingJob),
    Candidate(Holder, TrainingJob),
    /// An admin's command, which this seed chooses.
    Command(u64),
}

struct Schedule {
    world: World,
    rng: Rng,
    in_flight: Vec<Message>,
    /// What has been seen of the current run.
    seen: Seen,
    /// The folder's other run, once there is one.
    other_run: Option<(Disk, Seen)>,
    /// When each worker last asked for a job with each engine, since the core was restored.
    asked: BTreeMap<(String, String), Duration>,
    /// In some schedules some processes have an earlier engine.
    mixes_versions: bool,
    /// The keys of the tests that each process has built.
    built: BTreeMap<u64, Vec<u64>>,
    /// In some schedules the liar first earns trust.
    is_lying: bool,
    /// What has happened, so that the test can show that it all does.
    tally: BTreeMap<String, u64>,
}

#[derive(Default)]
struct Seen {
    /// The files of results that counted, and were kept.
    acknowledged: BTreeSet<String>,
    verdicts: Vec<Generation>,
    /// The matches and pairs that have been played again for a verdict.
    replayed: BTreeSet<(u64, u32)>,
}

impl Schedule {
    fn new(seed: u64) -> Self {
        let mut world = World::new(seed, |config| {
            config.learners = vec![learner("texel", 1000, 1000), learner("nnue", 4000, 1000)];
            let policy = &mut config.policy;
            policy.gates.selection_pairs = SELECTION_PAIRS;
            policy.gates.min_pairs = MIN_PAIRS;
            policy.gates.max_pairs = 20;
            policy.gates.elo1 = 150.0;
            policy.gates.candidates = [0, 0, 1, 2, 4][seed as usize % 5];
            policy.rating.pairs = 4;
            policy.jobs.match_share = 0.6;
            policy.buffer.positions = 5000;
            policy.audit.share = 0.05;
            policy.audit.promotion_pairs = PROMOTION_PAIRS;
        });
        world.gain = [150.0, 300.0, -50.0][seed as usize % 3];
        world.speed = [300_000, 600_000][seed as usize / 6 % 2];
        Self {
            world,
            rng: Rng::new(seed),
            in_flight: Vec::new(),
            seen: Seen::default(),
            other_run: None,
            asked: BTreeMap::new(),
            mixes_versions: seed % 7 < 2,
            built: BTreeMap::new(),
            is_lying: seed.is_multiple_of(2),
            tally: BTreeMap::new(),
        }
    }

    fn step(&mut self) {
        // A process that has died comes back under its name, with another number.
        let sender = holder(self.rng.below(WORKERS as usize) as u64);
        let sender =
            Holder { process: sender.process + WORKERS * self.rng.below(2) as u64, ..sender };
        match self.rng.below(80) {
            0..=15 => self.in_flight.push(Message::Lease(sender)),
            16..=21 => self.in_flight.push(Message::LeaseTraining(sender)),
            22..=25 => drop(self.take_message()),
            26..=31 => {
                let doubled = self.take_message();
                self.in_flight.extend(doubled.iter().chain(&doubled).cloned());
            }
            32 | 33 => self.world.wait(self.rng.below(40) as u64),
            34 => self.in_flight.push(Message::Command(self.rng.below(usize::MAX) as u64)),
            _ => self.serve(),
        }
    }

    fn take_message(&mut self) -> Option<Message> {
        let index = self.rng.below(self.in_flight.len().max(1));
        (!self.in_flight.is_empty()).then(|| self.in_flight.swap_remove(index))
    }

    /// Like the actor: a few requests, one write, and then their answers.
    fn serve(&mut self) {
        let arrived: Vec<_> = (0..=self.rng.below(3)).filter_map(|_| self.take_message()).collect();
        let answers: Vec<_> =
            arrived.into_iter().flat_map(|message| self.deliver_and_check(message)).collect();
        match self.rng.below(40) {
            0 => self.restart(),
            1 => {
                self.world.commit();
                self.restart();
            }
            _ => {
                self.world.commit();
                self.in_flight.extend(answers);
            }
        }
    }

    fn restart(&mut self) {
        self.world.restart();
        self.asked.clear();
    }

    fn count(&mut self, what: impl ToString) {
        *self.tally.entry(what.to_string()).or_default() += 1;
    }

    /// Once the faults end, one honest machine must finish all that is open, and reach a new verdict.
    fn recover(&mut self) {
        let core = &mut self.world.core;
        core.set_paused(false);
        core.set_hindrance(None);
        core.pardon(&holder(0).name).ok();
        for test in core.queue.open().map(|test| test.id.0).collect::<Vec<_>>() {
            let action = TestAction::Resume.into();
            core.change_test(TestChange { id: test, action, ..TestChange::default() }).unwrap();
        }
        let verdicts = core.candidates.history.generations().len();
        for _ in 0..5000 {
            let core = &self.world.core;
            let is_unsettled = core.tests.iter().any(|m| m.kind == Kind::Reverification)
                || core.queue.open().next().is_some()
                || core.jobs.iter().any(|job| job.new_scoring().is_some());
            if core.candidates.history.generations().len() > verdicts && !is_unsettled {
                return;
            }
            self.world.wait(1);
            let mut messages = vec![Message::Lease(holder(0)), Message::LeaseTraining(holder(0))];
            while let Some(message) = messages.pop() {
                messages.extend(self.deliver_and_check(message));
                self.world.commit();
            }
        }
        panic!("the run is stuck at {:?}", self.world.core.status().activity);
    }
}

/// Names the schedule in which a check fails.
struct Seed(u64);

impl Drop for Seed {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The schedule's seed is {}.", self.0);
        }
    }
}

/// Gives the tally of what happened in them.
fn run_schedules(seeds: &[u64]) -> BTreeMap<String, u64> {
    let mut tally = BTreeMap::new();
    for &seed in seeds {
        let _named_if_it_fails = Seed(seed);
        let mut schedule = Schedule::new(seed);
        for event in 1..=EVENTS {
            schedule.is_lying |= event > EVENTS / 2;
            schedule.step();
            if event % 35 == 0 {
                schedule.check();
            }
        }
        schedule.count_outcomes();
        schedule.recover();
        schedule.check();
        for (what, count) in schedule.tally {
            *tally.entry(what).or_default() += count;
        }
    }
    tally
}

#[test]
fn no_schedule_of_faults_loses_or_doubles_work_believes_a_liar_or_stalls_the_run() {
    let schedules = std::env::var("PAWL_SCHEDULES").map_or(USUAL_SCHEDULES, |n| n.parse().unwrap());
    let seeds: Vec<_> = SEEDS_THAT_FOUND_FAULTS.into_iter().chain(0..schedules).collect();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let mut tally = BTreeMap::<String, u64>::new();
    std::thread::scope(|scope| {
        let shares = seeds.chunks(seeds.len().div_ceil(threads));
        let runs: Vec<_> = shares.map(|seeds| scope.spawn(|| run_schedules(seeds))).collect();
        for (what, count) in runs.into_iter().flat_map(|run| run.join().unwrap()) {
            *tally.entry(what).or_default() += count;
        }
    });
    println!("{tally:#?}");
    let often = ["promotion", "conviction"].map(|what| (what, schedules / 2));
    let at_times = [OUTCOMES, JOBS, COMMANDS].concat();
    for (what, least) in often.into_iter().chain(at_times.iter().map(|&it| (it, schedules / 500))) {
        assert!(tally.get(what) > Some(&least), "{what} came only {:?} times", tally.get(what));
    }
}
