//! A core with a disk, a clock, workers and a trainer, none of them real.

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_games::{GameKind, Rng};
use pawl_proto::ids::JobId;
use pawl_proto::v1::{
    Activity, BatchRange, GamesJob, Generated, Generation, Holder, JobRef, LeaseGamesRequest,
    LeaseTrainingRequest, NetInfo, Opening, Status, TrainingJob, TrainingReport,
};
use pawl_proto::versions::NET_FORMAT;

use crate::core::{
    Assignment, BatchSummary, Config, Core, Damaged, JobSpec, Key, Records, Refusal, Table,
    Trained, stored_run,
};
use crate::policy::{Learner, Policy};
use crate::storage::files_named_by;
use crate::view;

pub(super) const POSITIONS_PER_GAME: u32 = 100;
const DRAW_RATE: f64 = 0.3;

#[derive(Default)]
pub(super) struct Disk(pub(super) BTreeMap<Key, Vec<u8>>);

impl Records for Disk {
    fn bytes_newest_first(
        &self,
        table: Table,
    ) -> impl DoubleEndedIterator<Item = Result<Vec<u8>, Damaged>> {
        let records = self.0.iter().rev().filter(move |(key, _)| key.table == table);
        records.map(|(_, bytes)| Ok(bytes.clone()))
    }
}

pub(super) struct World {
    pub(super) core: Core,
    /// What the next restart runs under.
    pub(super) config: Config,
    /// The true Elo of each later candidate over the champion.
    pub(super) gain: f64,
    /// The speed that workers claim, which sizes their jobs.
    pub(super) speed: u64,
    /// The games that were counted, in self-play and in matches.
    pub(super) games: [usize; 2],
    pub(super) disk: Disk,
    now: Duration,
}

pub(crate) fn learner(name: &str, first_positions: u64, fresh_positions: u64) -> Learner {
    Learner::new(name, first_positions, fresh_positions, String::new())
}

pub(crate) fn holder(process: u64) -> Holder {
    Holder { name: format!("machine-{process}"), process }
}

/// What a trainer says of itself.
pub(super) fn trainer() -> LeaseTrainingRequest {
    LeaseTrainingRequest { net_format: NET_FORMAT, ..Default::default() }
}

impl Core {
    pub(super) fn status(&self) -> Status {
        view::status(self)
    }

    pub(super) fn activity(&self) -> Activity {
        view::activity(self)
    }

    pub(super) fn notices(&self, worker: &str) -> Vec<String> {
        view::notices(self, worker)
    }

    /// For runs that have nothing to score.
    pub(super) fn lease_games(
        &mut self,
        holder: &Holder,
        worker: &LeaseGamesRequest,
    ) -> Result<Option<JobSpec>, Refusal> {
        Ok(self.lease_work(holder, worker)?.map(|assignment| match assignment {
            Assignment::Games(spec) => *spec,
            Assignment::Scoring(job) => panic!("{job:?} is no job of games"),
            Assignment::Build(job) => panic!("{job:?} is no job of games"),
        }))
    }
}

impl World {
    pub(super) fn new(seed: u64, adjust: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config {
            settings: String::new(),
            policy: Policy::default(),
            learners: vec![learner("texel", 1000, 1000)],
            engine_id: "engine-1".into(),
            outside_kind: "nnue".into(),
            ..Config::default()
        };
        let policy = &mut config.policy;
        policy.selfplay.nodes = 1000;
        policy.selfplay.warm_up_positions = 0;
        policy.gates.nodes = 1000;
        policy.gates.candidates = 1;
        policy.rating.nodes = 1000;
        policy.buffer.stale_elo = f64::MAX;
        policy.audit.share = 0.0;
        adjust(&mut config);
        let start =
            NetInfo { id: "net 0 rated 0".into(), kind: "texel".into(), ..NetInfo::default() };
        let run = Core::new_run("run".into(), GameKind::Chess, seed, !seed, start);
        let disk = Disk::default();
        let core = Core::restore(run, &disk, config.clone()).unwrap();
        let now = Duration::ZERO;
        let mut world =
            Self { core, config, gain: 0.0, speed: 1_500_000, games: [0; 2], disk, now };
        world.commit();
        world
    }

    pub(super) fn commit(&mut self) {
        let effects = self.core.take_effects();
        for (key, bytes) in effects.writes {
            match bytes {
                Some(bytes) => self.disk.0.insert(key, bytes),
                None => self.disk.0.remove(&key),
            };
        }
    }

    /// Whether a record on the disk names `file`, which keeps it alive.
    pub(super) fn names(&self, file: &str) -> bool {
        let named_by = |(key, record): (&Key, &Vec<u8>)| files_named_by(key.table, record).unwrap();
        self.disk.0.iter().flat_map(named_by).any(|named| named == file)
    }

    /// Goes on with the run on `disk`, or with a new one if that is empty. Gives the earlier run's disk.
    pub(super) fn switch_to(&mut self, mut disk: Disk) -> Disk {
        disk.0.extend(self.disk.0.extract_if(.., |key, _| key.table.is_of_the_queue()));
        let start = (&self.core.candidates.history.champion_of(0).unwrap()).into();
        let new = Core::new_run("other".into(), GameKind::Chess, !self.core.run.seed, 7, start);
        let run = stored_run(&disk).unwrap().unwrap_or(new);
        let mut next = Core::restore(run, &disk, self.config.clone()).unwrap();
        next.inherit_quarantines(&self.core);
        self.core = next;
        self.now = Duration::ZERO;
        std::mem::replace(&mut self.disk, disk)
    }

    /// Kills the coordinator, losing whatever was not committed, and starts it again.
    pub(super) fn restart(&mut self) {
        let run = stored_run(&self.disk).unwrap().unwrap();
        self.core = Core::restore(run, &self.disk, self.config.clone()).unwrap();
        self.now = Duration::ZERO;
        self.commit();
    }

    pub(super) fn wait(&mut self, seconds: u64) {
        self.wait_until(self.now + Duration::from_secs(seconds));
    }

    pub(super) fn wait_until(&mut self, time: Duration) {
        self.now = time;
        self.core.advance_to(time);
    }

    pub(super) fn request(&self) -> LeaseGamesRequest {
        let nodes_per_second = [(self.core.run.game.to_string(), self.speed)].into();
        let engine_id = self.config.engine_id.clone();
        LeaseGamesRequest {
            nodes_per_second,
            engine_id,
            net_format: NET_FORMAT,
            ..Default::default()
        }
    }

    pub(super) fn lease(&mut self, process: u64) -> Option<GamesJob> {
        let spec = self.core.lease_games(&holder(process), &self.request()).unwrap();
        self.commit();
        spec.map(|spec| spec.job())
    }

    pub(super) fn submit(
        &mut self,
        process: u64,
        job: &GamesJob,
        played: BatchSummary,
    ) -> Result<bool, Refusal> {
        let games = played.games as usize;
        let counted = self.core.accept_games(&job.id, &holder(process), played)?;
        self.games[usize::from(job.paired)] += if counted { games } else { 0 };
        self.commit();
        Ok(counted)
    }

    /// The job's first holder hands in its true games.
    pub(super) fn hand_in(&mut self, job: &GamesJob) -> bool {
        self.submit(self.first_holder(&job.id), job, play(job)).unwrap()
    }

    fn first_holder(&self, job: &Option<JobRef>) -> u64 {
        let job = self.core.jobs.get(JobId(job.as_ref().unwrap().number));
        job.map_or(0, |job| job.holders[0]["machine-".len()..].parse().unwrap())
    }

    /// Who played each batch of the buffer.
    pub(super) fn buffered_workers(&self) -> Vec<String> {
        let all = BatchRange { first: 0, end: u64::MAX };
        self.core.buffer.replay.within(all).map(|batch| batch.worker.clone()).collect()
    }

    pub(super) fn lease_training(&mut self, process: u64) -> Option<TrainingJob> {
        let job = self.core.lease_training(&holder(process), trainer());
        self.commit();
        job
    }

    pub(super) fn hand_in_candidate(&mut self, job: &TrainingJob) -> bool {
        let trainer = holder(self.first_holder(&job.id)).name;
        let trained = candidate(job, self.gain);
        let counted = self
            .core
            .accept_training(&job.id, &trainer, TrainingReport::default(), trained)
            .unwrap();
        self.commit();
        counted
    }

    /// A faultless trainer and worker each take a turn.
    pub(super) fn step(&mut self) {
        self.wait(1);
        if let Some(job) = self.lease_training(0) {
            self.hand_in_candidate(&job);
        }
        if let Some(job) = self.lease(0) {
            self.submit(0, &job, play(&job)).unwrap();
        }
    }

    pub(super) fn run_until(&mut self, done: impl Fn(&Core) -> bool) {
        for _ in 0..100_000 {
            if done(&self.core) {
                return;
            }
            self.step();
        }
        panic!("the run is stuck at {:?}", self.core.status().activity);
    }

    /// Runs until there are `count` generations, and gives them.
    pub(super) fn decide(&mut self, count: usize) -> Vec<Generation> {
        self.run_until(|core| core.candidates.history.generations().len() >= count);
        self.core.status().generations
    }

    /// Plays self-play until training is due, and gives that job.
    pub(super) fn next_training(&mut self) -> TrainingJob {
        loop {
            if let Some(job) = self.lease_training(0) {
                return job;
            }
            let job = self.lease(0).unwrap();
            self.hand_in(&job);
        }
    }

    /// Plays self-play until `process` gets a job of pairs, and gives it unplayed.
    pub(super) fn next_pairs(&mut self, process: u64) -> GamesJob {
        for _ in 0..1000 {
            let job = self.lease(process).unwrap();
            if job.paired {
                return job;
            }
            self.submit(process, &job, play(&job)).unwrap();
        }
        panic!("no match has pairs to issue");
    }
}

/// A net's true Elo, which its id spells out. An outside engine has no net, and an Elo of 0.
pub(super) fn strength(net: &str) -> f64 {
    net.rsplit_once(' ').map_or(0.0, |(_, elo)| elo.parse().unwrap())
}

/// What a trainer makes of `job`: a net that is truly `gain` Elo above the champion.
pub(super) fn candidate(job: &TrainingJob, gain: f64) -> Trained {
    Trained::Candidate {
        net: NetInfo {
            id: format!("net {} rated {}", job.generation, strength(&job.champion) + gain),
            kind: job.learner.clone(),
            ..NetInfo::default()
        },
        checkpoint: format!("checkpoint {}", job.generation),
    }
}

/// Legal games, all won by the first player.
pub(super) fn lie(job: &GamesJob) -> BatchSummary {
    BatchSummary {
        digest: "false".into(),
        pair_half_points: vec![4; job.openings.len()],
        pair_digests: vec![0xbad; job.openings.len()],
        ..play(job)
    }
}

/// Like real games, these depend on the job alone.
pub(crate) fn play(job: &GamesJob) -> BatchSummary {
    let lead = strength(&job.first) - strength(&job.second);
    let expected = 1.0 / (1.0 + 10f64.powf(-lead / 400.0));
    let draws = DRAW_RATE.min(2.0 * expected).min(2.0 * (1.0 - expected));
    let pair = |opening: &Opening| {
        let mut rng = Rng::new(Rng::mix(opening.moves.iter().map(|&code| code.into())));
        let mut game = || match rng.fraction() {
            luck if luck < draws => 1,
            luck if luck < expected + draws / 2.0 => 2,
            _ => 0,
        };
        game() + game()
    };
    let games = job.openings.len() as u32 * if job.paired { 2 } else { 1 };
    BatchSummary {
        digest: "true".into(),
        file: Some((format!("{:?}", job.id), 1000)),
        games: games.into(),
        positions: games * POSITIONS_PER_GAME,
        holdout: games * POSITIONS_PER_GAME / 20,
        pair_half_points: job.openings.iter().map(pair).collect(),
        pair_digests: vec![0; job.openings.len()],
        generated: Generated {
            games: games.into(),
            positions: (games * POSITIONS_PER_GAME).into(),
            ..Generated::default()
        },
        ..BatchSummary::default()
    }
}

/// Real openings would take most of the simulation's time, and any that differ will do.
pub(super) fn quick_job(spec: &JobSpec) -> GamesJob {
    let opening = |index: u32| {
        let name = Rng::mix([spec.seed, spec.games.series, index.into()]);
        Opening { moves: vec![name as u32], ..Opening::default() }
    };
    spec.job_with(spec.games.openings.clone().map(opening).collect())
}
