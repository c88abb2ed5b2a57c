//! Which job a worker gets.

use std::collections::BTreeSet;

use pawl_proto::ids::JobId;
use pawl_proto::v1::{BuildJob, Holder, LeaseGamesRequest, ScoringJob};
use pawl_proto::versions::engine_of;

use super::job_spec::JobSpec;
use crate::core::clock::STARTUP_GRACE;
use crate::core::events::Event;
use crate::core::games::{Games, Kind, Players};
use crate::core::jobs::{Applicant, Job, MAX_LEASES};
use crate::core::refusal::Refusal;
use crate::core::scheduler::{MAX_PAIRS_PER_JOB, games_in};
use crate::core::state::Core;
use crate::core::tests::Test;
use crate::policy::Others;

pub(crate) enum Assignment {
    Games(Box<JobSpec>),
    Scoring(ScoringJob),
    Build(BuildJob),
}

impl Core {
    /// Games that wait for another holder come first. The queue and the run share the rest of the
    /// time, and within the run's part its tests come before self-play for as long as their share lasts.
    pub(crate) fn lease_work(
        &mut self,
        holder: &Holder,
        request: &LeaseGamesRequest,
    ) -> Result<Option<Assignment>, Refusal> {
        let worker = holder.name.as_str();
        self.workers.admit(worker)?;
        let engine_id = engine_of(&request.engine_id, self.run.game);
        self.workers.greet(worker, request, engine_id, self.clock, &mut self.journal);
        if self.is_paused() || self.count_leases(worker) >= MAX_LEASES {
            return Ok(None);
        }
        let timed = self.workers.get(worker).and_then(|its| its.timing.nodes_per_second);
        let claimed = request.nodes_per_second.get(&self.run.game.to_string());
        let speed = timed.or(claimed.map(|&speed| speed as f64)).unwrap_or(0.0).max(1.0);

        if self.tests.is_review_due(self.clock.now) {
            self.review_engines();
            self.review_waiting_tests();
            self.review_queue();
        }
        self.admit_submission();
        self.review_builds(worker);
        if let Some(build) = self.embedded_build_job(worker) {
            return Ok(Some(Assignment::Build(build)));
        }
        let waiting = self.waiting_job(holder, Applicant::Player { nodes_per_second: speed });
        let test = self.next_test_for(worker).filter(|_| waiting.is_none());
        let job = match test {
            Some(_) if self.scheduler.is_turn_of_queue() => None,
            _ => waiting.or_else(|| self.next_of_the_run(holder, speed, test.is_some())),
        };
        let job = match (job, test) {
            (Some(job), _) => Some(job),
            (None, Some(test)) => match self.build_job(test, worker) {
                Some(build) => return Ok(Some(Assignment::Build(build))),
                None => self.next_of_test(test, worker, claimed.copied().unwrap_or(0)),
            },
            (None, None) => None,
        };
        let Some(job) = job else { return Ok(None) };
        self.jobs.pin_scoring(job, engine_id);
        self.lease_to_worker(job, holder);
        let games = self.job_spec(job, worker).map(|spec| Assignment::Games(spec.into()));
        Ok(games.or_else(|| self.scoring_job(job).map(Assignment::Scoring)))
    }

    /// It counts against the run's share only if the worker `could_test` instead.
    fn next_of_the_run(&mut self, holder: &Holder, speed: f64, could_test: bool) -> Option<JobId> {
        let job = (self.next_of_the_runs_tests(&holder.name, speed))
            .or_else(|| self.next_other_job(holder, speed))?;
        if could_test {
            let seconds = self.jobs.get(job).map_or(0.0, Job::nodes) / speed;
            self.scheduler.note_job_of_the_run(seconds, self.config.policy.jobs.test_share);
        }
        Some(job)
    }

    /// The names of the workers' programs that the settings or an open test of the run ask for.
    pub(crate) fn needed_engines(&self) -> BTreeSet<String> {
        let outside = &self.config.policy.outside;
        let of_tests = self.tests.iter().flat_map(|test| test.players.engines());
        let built = outside.embedded().map(|(name, _)| name);
        let trained = of_tests.chain([outside.trained()]).filter(|&name| name != built);
        trained.chain([outside.anchor()]).flatten().map(str::to_owned).collect()
    }

    /// Takes the builds that `worker` has for the run's, where the run has none that is in use. A test
    /// is played by one build from its first pair to its last.
    fn review_builds(&mut self, worker: &str) {
        let needed = self.needed_engines();
        self.workers.keep_builds_of(&needed);
        let builds = self.workers.get(worker).map_or(Vec::new(), |its| its.builds().to_vec());
        for build in builds.into_iter().filter(|build| needed.contains(&build.name)) {
            let engine = build.name.clone();
            let current = self.workers.build(&engine);
            if current.is_some_and(|current| current.fingerprint == build.fingerprint) {
                continue;
            }
            let replaces = current.is_some();
            let is_gone = || {
                self.clock.now > STARTUP_GRACE && self.workers.is_build_gone(&engine, self.lately())
            };
            if replaces && !is_gone() {
                continue;
            }
            self.workers.adopt(build.clone());
            self.announce(Event::BuildAdopted { build, worker: worker.into() });
            if replaces {
                self.play_again(|games| games.players.engines().contains(&Some(&engine)));
            }
        }
    }

    fn next_of_the_runs_tests(&mut self, worker: &str, speed: f64) -> Option<JobId> {
        let is_finishing = self.is_finishing();
        let gates = self.config.policy.gates_at(self.buffer.counts().positions);
        let could_do_more = !is_finishing && self.self_players(worker).is_some();
        if could_do_more && !self.scheduler.is_turn_of_tests(gates.nodes) {
            return None;
        }
        let games =
            self.next_pairs(worker, speed, |test| !(is_finishing && test.kind.is_gate()))?;
        self.scheduler.note_test_job(games.nodes());
        Some(self.jobs.issue(games.into(), &mut self.journal))
    }

    fn next_other_job(&mut self, holder: &Holder, speed: f64) -> Option<JobId> {
        let job = (self.waiting_job(holder, Applicant::Scorer))
            .or_else(|| self.next_self_play(&holder.name, speed))?;
        let nodes = self.jobs.get(job).map_or(0.0, Job::nodes);
        self.scheduler.note_other_job(nodes, self.config.policy.jobs.match_share);
        Some(job)
    }

    /// Pairs of the most urgent `wanted` test that has any left for `worker`, and of those the oldest
    /// generation's.
    fn next_pairs(
        &mut self,
        worker: &str,
        speed: f64,
        wanted: impl Fn(&Test) -> bool,
    ) -> Option<Games> {
        let policy = &self.config.policy;
        let worker = self.workers.get(worker)?;
        let playable = self.tests.iter().filter(|test| {
            wanted(test) && test.has_pairs_to_issue(policy) && self.can_play_test(worker, test)
        });
        let urgency = |test: &Test| match test.kind {
            Kind::Reverification => 0,
            Kind::Anchor => 2,
            _ => 1,
        };
        let test = playable.min_by_key(|test| (urgency(test), test.players.first.generation))?;
        let pairs = match test.players.have_clocks() {
            true => 1,
            false => games_in(policy.jobs.seconds, speed, test.limits.soft_nodes) / 2,
        };
        let pairs = pairs.clamp(1, MAX_PAIRS_PER_JOB);
        self.tests.update(test.id, |test| test.issue(pairs, &worker.engine_id, policy))
    }

    fn next_self_play(&mut self, worker: &str, speed: f64) -> Option<JobId> {
        let players = self.self_players(worker).filter(|_| !self.is_finishing())?;
        let policy = &self.config.policy;
        let nodes = self.self_play_nodes();
        let with_pawls_engine = self.workers.get(worker).filter(|_| players.have_pawls_engine());
        let games = Games {
            kind: Kind::SelfPlay,
            players,
            engine_id: with_pawls_engine.map_or(String::new(), |its| its.engine_id.clone()),
            limits: policy.self_play_limits(nodes),
            series: self.journal.next_serial(),
            openings: 0..games_in(self.jobs.usual_seconds(&self.config), speed, nodes),
            first_line: 0,
            for_verdict: false,
            queued: None,
        };
        Some(self.jobs.issue(games.into(), &mut self.journal))
    }

    pub(crate) fn self_play_nodes(&self) -> u64 {
        self.candidates.schedule.nodes(&self.config.policy, self.buffer.counts().positions)
    }

    /// Who plays in `worker`'s self-play, if it may have any.
    fn self_players(&self, name: &str) -> Option<Players> {
        let worker = self.workers.get(name).filter(|_| !self.config.learners.is_empty())?;
        let champion = self.candidates.champion();
        let players = self.players(champion.clone(), champion.clone());
        if self.workers.can_play(worker, &players) {
            return Some(players);
        }
        // A worker that may build the engine waits for its build, or for the fault in that to be fixed.
        let may_use_pawls_engine = self.config.policy.outside.others == Others::Play
            && !champion.is_outside()
            && worker.reads(champion)
            && !self.may_build_the_engine(name);
        may_use_pawls_engine.then_some(Players { setup: None, ..players })
    }
}
