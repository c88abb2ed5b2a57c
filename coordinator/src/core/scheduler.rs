//! How the workers' time is shared between the run's own tests and all other work, and how large a
//! job is.

use pawl_proto::v1::StoredRun;

use super::games::SEARCHES_PER_GAME;

const MAX_GAMES_PER_JOB: u32 = 128;
/// Short jobs let a gate end soon after its verdict is in.
pub(super) const MAX_PAIRS_PER_JOB: u32 = 10;
/// The run's tests may get ahead of their share of the time by this many gate games' worth.
const MAX_GAMES_AHEAD: u64 = 1000;
/// Even then, other work gets a job after this many of theirs.
const MAX_STREAK: u32 = 3;

pub(super) struct Scheduler {
    /// The soft nodes of the games that the run's tests have played beyond their share.
    debt: i64,
    /// The jobs that they have had since other work last had one.
    streak: u32,
}

impl Scheduler {
    pub(super) fn restore(run: &StoredRun) -> Self {
        Self { debt: run.match_debt, streak: 0 }
    }

    pub(super) fn save(&self, run: &mut StoredRun) {
        run.match_debt = self.debt;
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
