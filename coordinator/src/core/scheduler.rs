//! How the workers' time is shared, and how large a job is. The queue and the run each have a share,
//! the tests of the queue divide theirs by weight, and the run's own tests have a share of the run's.

use std::collections::BTreeMap;

use pawl_proto::ids::QueueId;
use pawl_proto::v1::StoredRun;

use super::games::SEARCHES_PER_GAME;

const MAX_GAMES_PER_JOB: u32 = 128;
/// Short jobs let a gate end soon after its verdict is in.
pub(super) const MAX_PAIRS_PER_JOB: u32 = 10;
/// The run's tests may get ahead of their share of the time by this many gate games' worth.
const MAX_GAMES_AHEAD: u64 = 1000;
/// Even then, other work gets a job after this many of theirs.
const MAX_STREAK: u32 = 3;
/// No job of the run is taken to last longer, whatever speed its worker claims.
const MAX_JOB_SECONDS: f64 = 600.0;

pub(super) struct Scheduler {
    /// The soft nodes of the games that the run's tests have played beyond their share.
    debt: i64,
    /// The jobs that they have had since other work last had one.
    streak: u32,
    /// The seconds that the queue has had beyond its share.
    queue_lead: f64,
    /// Start-time fair queuing: the virtual time at which each test's last job ends, and at which the
    /// latest job began. A test that has been idle starts from there, so it saves nothing up.
    finish_times: BTreeMap<QueueId, f64>,
    virtual_time: f64,
}

impl Scheduler {
    pub(super) fn restore(run: &StoredRun) -> Self {
        Self {
            debt: run.match_debt,
            streak: 0,
            queue_lead: 0.0,
            finish_times: BTreeMap::new(),
            virtual_time: 0.0,
        }
    }

    pub(super) fn save(&self, run: &mut StoredRun) {
        run.match_debt = self.debt;
    }

    pub(super) fn is_turn_of_queue(&self) -> bool {
        self.queue_lead <= 0.0
    }

    /// Notes a job that went to the run, though the queue had one too.
    pub(super) fn note_job_of_the_run(&mut self, seconds: f64, queue_share: f64) {
        self.queue_lead -= seconds.min(MAX_JOB_SECONDS) * queue_share;
    }

    /// Of several tests, the one with the lowest is next.
    pub(super) fn start_time(&self, test: QueueId) -> f64 {
        self.finish_times.get(&test).map_or(self.virtual_time, |end| end.max(self.virtual_time))
    }

    /// Notes a job of a `test` that has `weight`. One out of turn took only what the run had no use for.
    pub(super) fn note_job_of_a_test(
        &mut self,
        test: QueueId,
        weight: u32,
        seconds: f64,
        queue_share: f64,
    ) {
        if self.is_turn_of_queue() {
            self.queue_lead += seconds * (1.0 - queue_share);
        }
        self.virtual_time = self.start_time(test);
        self.finish_times.insert(test, self.virtual_time + seconds / f64::from(weight));
    }

    pub(super) fn forget(&mut self, test: QueueId) {
        self.finish_times.remove(&test);
    }

    /// Whether the run's tests are within their share, while its gates search `gate_nodes` a move.
    pub(super) fn is_turn_of_tests(&self, gate_nodes: u64) -> bool {
        self.debt < (MAX_GAMES_AHEAD * gate_nodes) as i64 && self.streak < MAX_STREAK
    }

    pub(super) fn note_test_job(&mut self, nodes: f64) {
        self.charge(nodes);
        self.streak += 1;
    }

    /// Other work earns the run's tests their `share` of its time.
    pub(super) fn note_other_job(&mut self, nodes: f64, share: f64) {
        let earned = nodes / SEARCHES_PER_GAME * share / (1.0 - share);
        self.debt = (self.debt - earned.ceil() as i64).max(0);
        self.streak = 0;
    }

    /// Counts `nodes` against the share of the run's tests.
    pub(super) fn charge(&mut self, nodes: f64) {
        self.debt += (nodes / SEARCHES_PER_GAME) as i64;
    }

    /// Self-play need not make up for pairs that were called off.
    pub(super) fn cancel_debt(&mut self) {
        self.debt = 0;
    }
}

/// How many games at `soft_nodes` a thread that searches `speed` nodes a second plays in `seconds`.
pub(super) fn games_in(seconds: f64, speed: f64, soft_nodes: u64) -> u32 {
    let games = seconds * speed / (SEARCHES_PER_GAME * soft_nodes as f64);
    (games as u32).clamp(1, MAX_GAMES_PER_JOB)
}
