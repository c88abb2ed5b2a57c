//! Audits, from the draw to a quarantine, and the verdicts that wait for them.

use pawl_proto::ids::{TestId, WorkerId, WorkerName};

use crate::core::clock::STARTUP_GRACE;
use crate::core::events::{Cause, Event};
use crate::core::jobs::{AuditOutcome, AuditResult, Group, Job, Task, weigh};
use crate::core::state::Core;
use crate::core::tests::{Obstacles, Scrutiny, Test};
use crate::core::workers::Worker;

/// A worker that has owed an audit for this many lengths of a lease holds up no verdict any longer.
const AUDIT_TIMEOUT_LEASES: u32 = 4;

impl Core {
    /// Decides by lot whether the job that has just come in is done again.
    pub(super) fn draw_for_audit(&mut self, job: Job, first: AuditResult) {
        let policy = &self.config.policy.audit;
        let passed = self.workers.get(&first.worker).map_or(0, |its| its.standing.audits_passed);
        let is_new = passed < policy.probation;
        let share = if is_new { policy.share.max(policy.newcomer_share) } else { policy.share };
        let lot = self.run.lot([job.id.0]);
        if policy.share > 0.0 && lot < share {
            let first = AuditResult { lot, ..first };
            self.jobs.sample(job.task, first, self.clock.now, &mut self.journal);
        }
    }

    /// Takes one more result for an `audit` that has been closed.
    pub(super) fn add_audit_result(&mut self, audit: Job, latest: AuditResult) {
        let Job { task, mut results, .. } = audit;
        results.push(latest);
        match weigh(&results) {
            AuditOutcome::Settled { truth, right, wrong } => {
                if let Task::Games(games) = task
                    && let Some(test) = games.test().filter(|_| games.for_verdict)
                {
                    let confirm =
                        |test: &mut Test| test.pairs.confirm(games.openings.start, &truth);
                    self.tests.update(test, confirm);
                }
                for worker in &right {
                    self.workers.update(worker, &mut self.journal, |its| its.audits_passed += 1);
                }
                self.put_in_quarantine(&wrong, &Cause::FailedAudit(right).to_string());
            }
            AuditOutcome::Disputed(workers) => {
                self.announce(Event::Disputed(workers));
                self.jobs.issue_audit(task, results, &mut self.journal);
            }
            AuditOutcome::Hopeless(workers) => self.announce(Event::DisputeDropped(workers)),
        }
        self.review_waiting_tests();
    }

    /// Quarantines `workers`, and undoes what they did.
    pub(super) fn put_in_quarantine(&mut self, workers: &[WorkerName], reason: &str) {
        for worker in workers {
            self.announce(Event::Quarantined { worker: worker.clone(), reason: reason.into() });
            self.workers
                .update(worker, &mut self.journal, |its| its.quarantine = Some(reason.into()));
            self.jobs.revoke_leases_of(worker);
            self.jobs.strike_results_of(worker, &mut self.journal);
            self.discard_games_of(worker);
            self.doubt_verdicts_of(worker);
        }
        // This comes last, or a verdict could rest on the pairs of one that is still to be struck.
        if !workers.is_empty() {
            self.recount_tests();
        }
    }

    /// Takes the games of `name` out of the buffer and out of open tests, which must then be recounted.
    pub(super) fn discard_games_of(&mut self, name: &WorkerName) {
        let counts = self.buffer.counts();
        let worker =
            self.workers.update(name, &mut self.journal, |its| its.dropped_before = counts.batches);
        let positions = self.buffer.replay.remove(|batch| batch.worker == name.0);
        if positions > 0 {
            self.withdraw_training();
            self.candidates.schedule.note_loss(counts.intake);
        }
        for generation in self.candidates.history.next_number()..self.candidates.next_number() {
            self.undo_selection_by(worker, generation);
        }
        let open = self.tests.ids(|_| true);
        let mut pairs = open.into_iter().map(|test| self.reissue_pairs_of(worker, test)).sum();
        for test in self.queue.open_ids() {
            pairs += self.strike_from_test(test, name);
        }
        self.announce(Event::GamesDropped { worker: name.clone(), positions, pairs });
    }

    pub(super) fn review_waiting_tests(&mut self) {
        for test in self.tests.begin_review(self.clock.now) {
            self.settle_test(test);
        }
    }

    /// Says whether a test that its pairs have decided may have its verdict. If not, it sets in motion
    /// what is lacking.
    pub(super) fn confirm_decision(&mut self, id: TestId) -> bool {
        let Some(test) = self.tests.get(id) else { return false };
        let candidate = test.kind.is_gate().then_some(test.players.first.generation);
        let Obstacles { waits, audits, unreliable } = self.obstacles(test);
        if unreliable.is_empty() {
            for (games, first) in audits {
                self.jobs.issue_audit(games.into(), vec![first], &mut self.journal);
            }
            return !waits;
        }
        for worker in unreliable {
            if let Some(generation) = candidate.filter(|_| self.tests.get(id).is_some()) {
                self.undo_selection_by(worker, generation);
            }
            self.reissue_pairs_of(worker, id);
        }
        self.settle_test(id);
        false
    }

    /// The results of a dispute that a verdict waits for, and that no connected worker can settle.
    pub(crate) fn deadlock(&self) -> Option<&[AuditResult]> {
        self.tests.iter().find(|test| test.awaits_audits())?;
        let is_stuck = |job: &&Job| {
            let has_played =
                |worker: &Worker| job.results.iter().any(|it| it.worker == worker.name);
            self.auditors(job.engine_id()).all(has_played)
        };
        self.jobs.of(Group::Disputes).find(is_stuck).map(|job| &job.results[..])
    }

    /// The workers with this engine that a verdict may wait for.
    fn auditors(&self, engine_id: &str) -> impl Iterator<Item = &Worker> {
        let now = self.clock.now;
        let timeout = AUDIT_TIMEOUT_LEASES * self.config.lease_length();
        let is_prompt = move |worker: &&Worker| {
            self.owes_audit_since(worker).is_none_or(|since| now <= since + timeout)
        };
        let has_engine = move |worker: &&Worker| {
            !worker.is_known() || worker.engines(self.lately()).any(|its| its == engine_id)
        };
        let unheard = self.workers.iter().filter(|worker| worker.is_unheard());
        let awaited = unheard.take_while(move |_| now < STARTUP_GRACE);
        self.workers.connected(self.lately()).filter(is_prompt).filter(has_engine).chain(awaited)
    }

    fn obstacles(&self, test: &Test) -> Obstacles {
        let policy = &self.config.policy.audit;
        if !(test.kind.decides() && policy.share > 0.0 && test.players.are_deterministic()) {
            return Obstacles::default();
        }
        let candidate =
            self.candidates.get(test.players.first.generation).filter(|_| test.kind.is_gate());
        let auditors =
            self.auditors(&test.engine_id).filter(|it| self.workers.may_play(it, &test.players));
        let auditors: Vec<WorkerId> = auditors.take(2).map(|worker| worker.id).collect();
        let scrutiny = Scrutiny {
            jobs: &self.jobs,
            workers: &self.workers,
            auditors,
            in_selection: candidate.map(|its| its.workers.clone()).unwrap_or_default(),
            promotion_pairs: policy.promotion_pairs,
            is_gone: &|worker| {
                self.clock.now >= STARTUP_GRACE && !worker.is_connected(self.lately())
            },
            lot: &|pair| self.run.lot([test.id.0, test.first_line.into(), pair.into()]),
        };
        scrutiny.obstacles(test)
    }
}
