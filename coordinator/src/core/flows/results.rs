//! What the result of a job of games changes.

use std::time::Duration;

use pawl_proto::v1::{Holder, JobRef, StoredBatch};

use super::job_spec::JobSpec;
use crate::core::buffer::BatchSummary;
use crate::core::games::{Games, Kind};
use crate::core::jobs::AuditResult;
use crate::core::queue::QueuedTest;
use crate::core::refusal::Refusal;
use crate::core::state::Core;
use crate::core::tests::{PairSource, pair_digest};

impl Core {
    /// What `job` asks of `worker`, while it has no result.
    pub(crate) fn held_games(
        &self,
        job: &Option<JobRef>,
        worker: &str,
    ) -> Result<Option<JobSpec>, Refusal> {
        self.workers.admit(worker)?;
        Ok(self.held_job(job, worker)?.and_then(|job| self.job_spec(job.id, worker)))
    }

    /// Takes a job's result, and says whether it counts. The first to come does, even if its lease
    /// has passed on: the games are the same whoever plays them.
    pub(crate) fn accept_games(
        &mut self,
        job: &Option<JobRef>,
        holder: &Holder,
        played: BatchSummary,
    ) -> Result<bool, Refusal> {
        let name = holder.name.as_str();
        self.workers.admit(name)?;
        let Some(job) = self.held_job(job, name)? else { return Ok(false) };
        let id = job.id;
        let games = job.games().ok_or(Refusal::NeverLeased(id))?.clone();
        let took = job.age(self.clock.now).filter(|_| job.is_leased_to(holder));
        if games.queued_test().is_some_and(|test| self.is_barred_from(name, test)) {
            self.jobs.release(id);
            return Ok(false);
        }
        if let Some(time) = took.filter(|_| games.queued.is_none()) {
            self.note_time(name, &games, &played, time);
        }
        let Some(job) = self.jobs.close(id, &mut self.journal) else { return Ok(false) };
        let is_audit = job.is_audit() && games.queued.is_none();
        self.cpu_time.add_games(games.kind, is_audit, played.core_millis);
        let worker = self.workers.update(name, &mut self.journal, |its| its.games += played.games);

        let pairs = played.pair_half_points.iter().zip(&played.pair_digests);
        let digest = match pairs.clone().next().filter(|_| games.for_verdict) {
            Some((&half_points, &hash)) => pair_digest(half_points, hash),
            None => played.digest.clone(),
        };
        let result = AuditResult { worker: name.into(), digest, lot: 0.0 };
        if job.is_audit() {
            self.add_audit_result(job, result);
            return Ok(true);
        }

        let origin = StoredBatch {
            worker: name.to_owned(),
            kind: games.kind.stored().into(),
            first: games.players.first.generation,
            second: games.players.second.generation,
            series: games.series,
            ..StoredBatch::default()
        };
        self.buffer.add_games(&played, origin, &mut self.journal);
        if let Some(test) = games.queued_test() {
            if self.queue.get(test).is_some_and(QueuedTest::is_deterministic) {
                self.draw_for_audit(job, result);
            }
            self.count_in_test(&games, &name.into(), &played, took);
            return Ok(true);
        }
        self.workers.count_forfeits(&games.players, played.forfeits);
        if games.players.are_deterministic() {
            self.draw_for_audit(job, result);
        }
        let Some(test) = games.test() else { return Ok(true) };
        let is_undecided = self.tests.update(test, |test| {
            for (number, (&half_points, &digest)) in (games.openings.start..).zip(pairs) {
                let source = PairSource { worker, digest, is_confirmed: false };
                test.pairs.record(number, half_points, source);
            }
            test.pairs.decision().is_none()
        });
        if is_undecided == Some(true) {
            self.settle_test(test);
        }
        Ok(true)
    }

    fn note_time(&mut self, worker: &str, games: &Games, played: &BatchSummary, time: Duration) {
        self.workers.update_timing(worker, |timing| {
            if games.kind == Kind::SelfPlay || games.players.setup.is_none() {
                timing.note_finished(games.nodes(), time);
            }
            if games.kind == Kind::SelfPlay {
                timing.note_self_play(played.positions, time);
            }
            // Games on a clock, or against a slow engine, take the time of more nodes than they were charged.
            if games.kind == Kind::Anchor {
                let nodes = timing.nodes_per_second.unwrap_or(0.0) * time.as_secs_f64();
                self.scheduler.charge((nodes - games.nodes()).max(0.0));
            }
        });
    }
}
