//! Whole fleets under the default settings, with jobs that take time. `PAWL_CORES` lists their sizes, and
//! docs/performance.md has the model and its results.

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_games::Rng;
use pawl_proto::v1::{GamesJob, LeaseGamesRequest, TrainingJob};

use super::world::{POSITIONS_PER_GAME, World, holder, learner, play, quick_job, strength};
use crate::core::BatchSummary;
use crate::policy::{Learner, Policy};

const FIRST_POSITIONS: u32 = 500_000_000;
const PROMOTIONS: usize = 2;
const ELO_PER_DOUBLING: f64 = 60.0;
const NODES_PER_SECOND: f64 = 1_500_000.0;
/// One core in this many is 20 times slower than the rest.
const ONE_SLOW_IN: u64 = 10;
const TRAINED_PER_SECOND: f64 = 10_000_000.0;
const EPOCHS: f64 = 16.0;
const ACCEPTED_PER_SECOND: f64 = 3_000_000.0;
const ROUND_TRIP: Duration = Duration::from_millis(50);

enum Step {
    Lease(u64),
    /// A core has played a job, which took it these seconds, and whether that is an audit.
    Played(u64, Box<GamesJob>, f64, bool),
    /// The coordinator has checked those games.
    Checked(u64, Box<GamesJob>, f64, bool),
    LeaseTraining,
    /// The trainer has made a net of this Elo.
    Trained(Box<TrainingJob>, f64),
}

struct Fleet {
    world: World,
    steps: BTreeMap<(Duration, u64), Step>,
    serial: u64,
    /// When the coordinator has checked all the games that it has been sent.
    busy_until: Duration,
    /// The time of the self-play and the pairs that have counted.
    useful_seconds: f64,
}

#[derive(Debug)]
struct Figures {
    seconds_per_promotion: f64,
    /// From a candidate's arrival at the gates to its verdict.
    seconds_at_gates: f64,
    useful_share: f64,
    nodes: u64,
}

impl Fleet {
    fn new(cores: u64) -> Self {
        let mut world = World::new(1, |config| {
            config.policy = Policy::default();
            // No progress is reported here.
            config.policy.jobs.lease_seconds = 3600.0;
            let plain = learner("nnue", 1_000_000, 1_000_000);
            config.learners = vec![Learner {
                rehearsal_positions: 1_000_000_000,
                rehearsal_growth: 0.3,
                archive_share: 0.7,
                ..plain
            }];
        });
        let job = world.lease(0).unwrap();
        world.submit(0, &job, BatchSummary { positions: FIRST_POSITIONS, ..play(&job) }).unwrap();
        world.core.candidates.schedule.note_training("nnue", FIRST_POSITIONS.into());
        let mut fleet = Self {
            world,
            steps: BTreeMap::new(),
            serial: 0,
            busy_until: Duration::ZERO,
            useful_seconds: 0.0,
        };
        fleet.after(Duration::ZERO, Step::LeaseTraining);
        (0..cores).for_each(|core| fleet.after(Duration::from_millis(core), Step::Lease(core)));
        fleet
    }

    fn after(&mut self, delay: Duration, step: Step) {
        self.serial += 1;
        self.steps.insert((self.world.core.clock.now + delay, self.serial), step);
    }

    fn step(&mut self) {
        let ((now, _), step) = self.steps.pop_first().unwrap();
        self.world.wait_until(now);
        match step {
            Step::Lease(core) => self.lease(core),
            Step::Played(core, job, seconds, is_audit) => {
                let games = job.openings.len() * if job.paired { 2 } else { 1 };
                let work = games as f64 * f64::from(POSITIONS_PER_GAME) / ACCEPTED_PER_SECOND;
                self.busy_until = self.busy_until.max(now) + Duration::from_secs_f64(work);
                self.after(self.busy_until - now, Step::Checked(core, job, seconds, is_audit));
            }
            Step::Checked(core, job, seconds, is_audit) => {
                let counts =
                    self.world.core.accept_games(&job.id, &holder(core), play(&job)).unwrap();
                self.useful_seconds += if counts && !is_audit { seconds } else { 0.0 };
                self.after(ROUND_TRIP, Step::Lease(core));
            }
            Step::LeaseTraining => self.lease_training(),
            Step::Trained(job, elo) => {
                self.world.gain = elo - strength(&job.champion);
                self.world.hand_in_candidate(&job);
                self.after(ROUND_TRIP, Step::LeaseTraining);
            }
        }
    }

    fn lease(&mut self, core: u64) {
        let usual = NODES_PER_SECOND * (0.5 + Rng::new(core).fraction());
        let speed = if core % ONE_SLOW_IN == 1 { usual / 20.0 } else { usual };
        let nodes_per_second = [("chess".to_owned(), speed as u64)].into();
        let request = LeaseGamesRequest { nodes_per_second, ..self.world.request() };
        let spec = self.world.core.lease_games(&holder(core), &request).unwrap().unwrap();
        let seconds = spec.games.nodes() / speed;
        let played = Step::Played(core, quick_job(&spec).into(), seconds, spec.is_audit);
        self.after(ROUND_TRIP + Duration::from_secs_f64(seconds), played);
    }

    fn lease_training(&mut self) {
        self.world.core.take_effects();
        let Some(job) = self.world.lease_training(0) else {
            return self.after(Duration::from_millis(500), Step::LeaseTraining);
        };
        let seconds = EPOCHS * job.rehearsal.unwrap().positions as f64 / TRAINED_PER_SECOND;
        let doublings =
            (self.world.core.buffer.counts().positions as f64 / f64::from(FIRST_POSITIONS)).log2();
        self.after(
            Duration::from_secs_f64(seconds),
            Step::Trained(job.into(), ELO_PER_DOUBLING * doublings),
        );
    }
}

fn simulate(cores: u64) -> Figures {
    let mut fleet = Fleet::new(cores);
    let mut at_gates = Duration::ZERO;
    while fleet.world.core.candidates.history.lineage().len() <= PROMOTIONS {
        let before = fleet.world.core.clock.now;
        let candidates = fleet.world.core.candidates.at_gates().len() as u32;
        fleet.step();
        at_gates += (fleet.world.core.clock.now - before) * candidates;
    }
    let core = &fleet.world.core;
    let seconds = core.clock.now.as_secs_f64();
    Figures {
        seconds_per_promotion: seconds / PROMOTIONS as f64,
        seconds_at_gates: at_gates.as_secs_f64()
            / core.candidates.history.generations().len() as f64,
        useful_share: fleet.useful_seconds / (cores as f64 * seconds),
        nodes: core.self_play_nodes(),
    }
}

#[test]
fn ten_times_the_cores_promote_far_sooner_whatever_the_slowest_do_until_the_trainer_is_the_limit() {
    let sizes = std::env::var("PAWL_CORES").unwrap_or_else(|_| "10,100".into());
    let mut smaller: Option<Figures> = None;
    for cores in sizes.split(',').map(|size| size.parse().unwrap()) {
        let figures = simulate(cores);
        println!("{cores} cores: {figures:.2?}");
        // Beyond this the trainer and the coordinator set the pace, and the games get deeper instead.
        if let Some(smaller) = smaller.as_ref().filter(|_| cores <= 100) {
            assert!(figures.useful_share > 0.9);
            assert!(5.0 * figures.seconds_at_gates < smaller.seconds_at_gates);
            assert!(5.0 * figures.seconds_per_promotion < smaller.seconds_per_promotion);
        } else if let Some(smaller) = smaller {
            assert!(figures.nodes > 2 * smaller.nodes);
        }
        smaller = Some(figures);
    }
}
