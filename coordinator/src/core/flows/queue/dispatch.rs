//! Which test a worker plays, and what a test waits for.

use std::collections::BTreeSet;

use pawl_games::GameKind;
use pawl_proto::ids::{JobId, QueueId, WorkerName};
use pawl_proto::v1::{TestKind, TestPlayer};

use crate::core::jobs::{Group, Job, LATENESS};
use crate::core::queue::{QueuedTest, State, Unfit};
use crate::core::state::Core;
use crate::core::workers::Worker;

const MAX_PAIRS_PER_JOB: u32 = 64;
/// A test has at least this many jobs if it has the pairs, so that all threads get some.
const LEAST_JOBS: u32 = 32;
/// A tune moves its parameters after each job, and needs more of those.
const LEAST_JOBS_IN_A_TUNE: u32 = 300;
/// A job perturbs all parameters at once, so it takes this many for each to tell them apart.
const LEAST_JOBS_PER_PARAMETER: u32 = 30;
/// The jobs of data generation shrink towards its end, so that it makes little more than was asked for.
const LEAST_JOBS_LEFT: u32 = 4;

/// Why an open test is not being played.
pub(crate) enum Wait<'c> {
    RunIsPaused,
    /// The current run is not of this game.
    Game(GameKind),
    NoWorker,
    /// No connected worker can play it, and this one comes nearest.
    Unfit(&'c WorkerName, Unfit),
    Build(&'c WorkerName),
    /// Every worker that can play it has such a test to play.
    Priority(QueueId),
}

impl Core {
    /// Of the tests that `worker` can play, one with the highest priority, and of those the one that is
    /// furthest behind its share. The worker may have to build it first.
    pub(in crate::core) fn next_test_for(&self, worker: &str) -> Option<QueueId> {
        let worker = self.workers.get(worker)?;
        let playable = self.queue.open().filter(|test| {
            self.is_playable(test, worker)
                && (test.is_built_by(worker) || !worker.is_building())
                && self.may_choose_engine(test, worker)
                && (test.next_pairing().is_some() || self.late_job(test, worker).is_some())
        });
        let start = |test: &QueuedTest| self.scheduler.start_time(test.id);
        let first = playable.min_by(|a, b| {
            b.spec.priority.cmp(&a.spec.priority).then(start(a).total_cmp(&start(b)))
        });
        first.map(|test| test.id)
    }

    /// A job of the test that [`Self::next_test_for`] gave, for a worker whose own engine has `speed`.
    pub(in crate::core) fn next_of_test(
        &mut self,
        id: QueueId,
        worker: &str,
        speed: u64,
    ) -> Option<JobId> {
        let worker = self.workers.get(worker)?;
        let test = self.queue.get(id)?;
        let policy = &self.config.policy.jobs;
        let weight = test.spec.share;
        let per_pair = test.pace.seconds_per_pair.unwrap_or(policy.seconds);
        let job = match test.next_pairing() {
            None => self.late_job(test, worker)?,
            Some(pairing) => {
                let most = most_in_a_job(test);
                let pairs =
                    ((self.jobs.usual_seconds(&self.config) / per_pair) as u32).clamp(1, most);
                let games = self.queue.update(id, &mut self.journal, |test| {
                    test.run.clone_from(&self.run.id);
                    pin(test, worker, speed);
                    test.issue(pairing, pairs)
                })?;
                self.jobs.issue(games.into(), &mut self.journal)
            }
        };
        let pairs = self.jobs.get(job)?.games()?.openings.len();
        // A job that takes no time still has its turn.
        let seconds = (pairs as f64 * per_pair).max(f64::from(f32::EPSILON));
        self.scheduler.note_job_of_a_test(id, weight, seconds, policy.test_share);
        Some(job)
    }

    /// Whether `worker` may have a job of `test` that is open already.
    pub(in crate::core) fn can_take_over(
        &self,
        worker: &Worker,
        test: QueueId,
        is_audit: bool,
    ) -> bool {
        let Some(test) = self.queue.get(test) else { return false };
        match is_audit {
            true => test.unfit(worker).is_none(),
            false => self.is_playable(test, worker) && test.is_built_by(worker),
        }
    }

    pub(in crate::core) fn is_barred_from(&self, worker: &str, test: QueueId) -> bool {
        let contribution = self.queue.get(test).and_then(|test| test.workers.get(worker));
        contribution.is_some_and(|its| its.is_barred)
    }

    /// Workers declare their engines for the current run's game. So a test of another game can only
    /// wait, and nothing is known about who could play it.
    pub(crate) fn plays_game_of(&self, test: &QueuedTest) -> bool {
        test.game == self.run.game
    }

    fn is_playable(&self, test: &QueuedTest, worker: &Worker) -> bool {
        test.state == State::Open && self.plays_game_of(test) && test.unfit(worker).is_none()
    }

    /// The first job of a test with Pawl's engine goes to a worker that has the most common version of it.
    fn may_choose_engine(&self, test: &QueuedTest, worker: &Worker) -> bool {
        !(test.has_pawls_engine() && test.engine_id.is_empty())
            || self.census(|other| test.unfit(other).is_none()).leads(&worker.engine_id)
    }

    /// A job that a test's end waits for, and that `worker` should race a slow holder for. A job that
    /// nobody holds counts too, so that a worker builds a test for its sake.
    fn late_job(&self, test: &QueuedTest, worker: &Worker) -> Option<JobId> {
        let now = self.clock.now;
        let is_late = |job: &&Job| {
            let pairs = job.games().map_or(0, |games| games.openings.len());
            let usual = test.pace.seconds_per_pair.unwrap_or(f64::INFINITY) * pairs as f64;
            let due = self.config.policy.jobs.seconds + usual;
            let is_slow = job.age(now).is_some_and(|age| age.as_secs_f64() > LATENESS * due);
            (is_slow && job.holders.len() == 1 && !job.was_leased_to(&worker.name))
                || (!job.is_held_at(now) && !test.is_built_by(worker))
        };
        self.jobs_of(test.id).find(is_late).map(|job| job.id)
    }

    /// The open jobs of a test, without its audits.
    pub(super) fn jobs_of(&self, test: QueueId) -> impl Iterator<Item = &Job> {
        self.jobs.of(Group::Queued(test)).filter(|job| !job.is_audit())
    }

    /// Opens jobs for the pairs of an open test that have been issued, and have no result and no job.
    pub(in crate::core) fn reissue_awaited_pairs(&mut self, id: QueueId) {
        let is_here = |test: &&QueuedTest| test.is_open() && self.plays_game_of(test);
        let Some(test) = self.queue.get(id).filter(is_here) else { return };
        let mut in_jobs = BTreeSet::new();
        for games in self.jobs_of(id).filter_map(Job::games) {
            let pairing = games.queued.as_ref().map(|queued| queued.pairing);
            in_jobs.extend(games.openings.clone().map(|pair| (pairing, pair)));
        }
        for (place, pairing) in test.pairings.iter().enumerate() {
            let lacks_a_job = |pair: &u32| !in_jobs.contains(&(Some(place), *pair));
            for pair in pairing.awaited().filter(lacks_a_job) {
                self.jobs.issue(test.games(place, pair..pair + 1).into(), &mut self.journal);
            }
        }
        self.queue.update(id, &mut self.journal, |test| test.run.clone_from(&self.run.id));
    }

    /// What an open test that is not paused waits for, if anything.
    pub(crate) fn wait_of<'c>(&'c self, test: &'c QueuedTest) -> Option<Wait<'c>> {
        if self.is_paused() {
            return Some(Wait::RunIsPaused);
        } else if !self.plays_game_of(test) {
            return Some(Wait::Game(test.game));
        }
        let connected = || self.workers.connected(self.lately());
        let is_played = || self.jobs_of(test.id).any(|job| job.is_held_at(self.clock.now));
        let may_be_fit = |worker: &&Worker| !worker.is_known() || test.unfit(worker).is_none();
        if connected().find(may_be_fit).is_none() {
            let unfit = connected().filter_map(|worker| Some((test.unfit(worker)?, &worker.name)));
            let wait = unfit.max().map_or(Wait::NoWorker, |(why, name)| Wait::Unfit(name, why));
            return (!is_played()).then_some(wait);
        }
        let mut builders = test.pace.builders.iter();
        if let Some((builder, _)) = builders.find(|&(_, &heard)| heard >= self.lately()) {
            return (!is_played()).then_some(Wait::Build(builder));
        }
        let ahead = |worker: &Worker| {
            let is_ahead = |other: &&QueuedTest| {
                other.spec.priority > test.spec.priority
                    && other.next_pairing().is_some()
                    && self.is_playable(other, worker)
            };
            self.queue.open().find(is_ahead).map(|other| other.id)
        };
        let ahead: Option<Vec<_>> = connected().filter(may_be_fit).map(ahead).collect();
        ahead?.first().copied().map(Wait::Priority)
    }
}

/// The most pairs in a job of `test`, or for data generation the most games.
fn most_in_a_job(test: &QueuedTest) -> u32 {
    let most = match test.spec.kind() {
        TestKind::Datagen => test.openings_left().map_or(1, |left| left as u32 / LEAST_JOBS_LEFT),
        TestKind::Tune => {
            let for_parameters = LEAST_JOBS_PER_PARAMETER * test.spec.params.len() as u32;
            test.spec.max_pairs / for_parameters.max(LEAST_JOBS_IN_A_TUNE)
        }
        _ => test.spec.max_pairs / LEAST_JOBS,
    };
    most.clamp(1, MAX_PAIRS_PER_JOB)
}

/// Holds `test` to the programs that `worker` has, and notes the speed that its clocks go by.
fn pin(test: &mut QueuedTest, worker: &Worker, speed: u64) {
    if test.has_pawls_engine() {
        test.engine_id.clone_from(&worker.engine_id);
    }
    for player in test.spec.players.iter_mut().filter(|player| !player.is_from_git()) {
        if let Some(build) = worker.builds().iter().find(|build| build.name == player.engine) {
            player.fingerprint.clone_from(&build.fingerprint);
            player.identity.clone_from(&build.identity);
        }
    }
    let has_a_bench = test.spec.players.iter().any(TestPlayer::is_from_git);
    let is_timed = test.workers.get(&worker.name).is_some_and(|its| its.nodes_per_second > 0);
    if test.has_clocks() && !has_a_bench && !is_timed {
        test.note_speed(&worker.name, speed);
    }
}
