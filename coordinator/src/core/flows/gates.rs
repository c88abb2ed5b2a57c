//! What a candidate goes through: selection, verification, the verdict, and then its rating.
//!
//! Several candidates may play their gates at once, but their verdicts come in the order of their
//! numbers. So each promotion rests on one verification, against the champion that it replaces.

use std::collections::BTreeSet;

use pawl_proto::ids::{TestId, WorkerId};
use pawl_proto::v1::{StoredGeneration, Verdict};
use pawl_rating::Decision;

use crate::core::candidates::Candidate;
use crate::core::games::{Kind, Net};
use crate::core::state::Core;
use crate::core::tests::{Test, stored_sprt};

/// A new champion is rated against the champions of this many promotions earlier. The longer
/// links keep the errors of the short ones from adding up.
const RATING_DISTANCES: [usize; 3] = [1, 2, 4];

impl Core {
    pub(super) fn open_gates(&mut self, candidate: Candidate) {
        let is_usable = candidate.fault.is_none();
        let first_batch = Some(self.buffer.counts().batches);
        let net = self.candidates.enter(Candidate { first_batch, ..candidate });
        match is_usable {
            true => self.open_gate(Kind::Selection, net),
            false => self.judge_next(),
        }
    }

    fn open_gate(&mut self, kind: Kind, candidate: Net) {
        self.open_test(kind, candidate, self.candidates.champion().clone());
    }

    fn close_gate(&mut self, generation: u32) -> Option<Test> {
        self.close_test(self.tests.gate_of(generation)?.id)
    }

    /// Sends a candidate back to selection, if it won that with the pairs of `worker`.
    pub(super) fn undo_selection_by(&mut self, worker: WorkerId, generation: u32) {
        if self.candidates.get(generation).is_some_and(|its| its.workers.contains(&worker))
            && let Some(gate) = self.close_gate(generation)
        {
            self.candidates.note_selection(generation, None, BTreeSet::new());
            self.open_gate(Kind::Selection, gate.players.first);
        }
    }

    /// Whether a test's `decision` is the verdict on a candidate that is not the next to get one.
    pub(crate) fn waits_its_turn(&self, id: TestId, decision: Decision) -> bool {
        self.tests.get(id).filter(|test| test.kind.is_gate()).is_some_and(|gate| {
            let goes_on = gate.kind == Kind::Selection && decision == Decision::Passed;
            let is_next = gate.players.first.generation == self.candidates.history.next_number();
            !goes_on && (!is_next || self.is_finishing())
        })
    }

    /// Acts on the decision of a `gate` that has been closed.
    pub(super) fn end_gate(&mut self, gate: &Test, decision: Decision) {
        let candidate = gate.players.first.clone();
        match (gate.kind, decision) {
            (Kind::Selection, Decision::Passed) => {
                let result = Some(gate.pairs.result());
                self.candidates.note_selection(candidate.generation, result, gate.pairs.workers());
                return self.open_gate(Kind::Verification, candidate);
            }
            (_, Decision::Passed) if gate.players.second != *self.candidates.champion() => {
                return self.open_gate(Kind::Verification, candidate);
            }
            (_, Decision::Passed) => self.promote(gate),
            (Kind::Selection, _) => self.judge(Some(gate), Verdict::LostSelection),
            (_, Decision::Failed) => self.judge(Some(gate), Verdict::LostVerification),
            (_, Decision::Inconclusive) => self.judge(Some(gate), Verdict::Unproven),
        }
        self.judge_next();
    }

    /// Gives the oldest candidate its verdict, if that has only waited for its turn.
    pub(super) fn judge_next(&mut self) {
        let Some(next) = self.candidates.at_gates().first().filter(|_| !self.is_finishing()) else {
            return;
        };
        if next.fault.is_some() {
            self.judge(None, Verdict::Unusable);
            self.judge_next();
        } else if let Some(gate) = self.tests.gate_of(next.net.generation) {
            self.settle_test(gate.id);
        }
    }

    pub(super) fn withdraw_candidates(&mut self) {
        while let Some(next) = self.candidates.at_gates().first() {
            let gate = self.close_gate(next.net.generation);
            let verdict = if gate.is_some() { Verdict::Withdrawn } else { Verdict::Unusable };
            self.judge(gate.as_ref(), verdict);
        }
    }

    /// Gives the oldest candidate its verdict, at the last `gate` that it reached.
    fn judge(&mut self, gate: Option<&Test>, verdict: Verdict) {
        let Some(candidate) = self.candidates.leave_gates() else { return };
        // That a submitted net fails says nothing about the training, and variants fail as one.
        let is_failure = verdict != Verdict::Withdrawn
            && candidate.submitted.is_none()
            && self.config.is_first_variant(&candidate.net.kind, &candidate.variant);
        let is_promoted = verdict == Verdict::Promoted;
        if is_promoted || is_failure {
            self.candidates.schedule.note_verdict(is_promoted, &self.config.policy.plateau);
        }
        let counts = self.buffer.counts();
        let net = candidate.net;
        let mut generation = StoredGeneration {
            kind: net.kind,
            net: Some(net.id.0).filter(|id| !id.is_empty()),
            cost_percent: net.cost_percent,
            format: net.format,
            parent: self.candidates.champion().generation,
            verdict: verdict.into(),
            fault: candidate.fault.unwrap_or_default(),
            training: candidate.training,
            submitted: candidate.submitted,
            variant: candidate.variant,
            selection: candidate.selection.map_or(Vec::new(), |result| result.0.to_vec()),
            games: counts.games,
            first_batch: candidate.first_batch,
            batches: counts.batches,
            seconds: self.clock.running_time.as_secs(),
            core_millis: self.cpu_time.of_the_run(),
            settings: self.config.settings.clone(),
            nodes: self.self_play_nodes(),
            ..StoredGeneration::default()
        };
        if let Some(gate) = gate {
            self.add_gate(&mut generation, gate, &candidate.workers);
        }
        self.candidates.history.push(generation, &mut self.journal);
    }

    fn add_gate(
        &self,
        generation: &mut StoredGeneration,
        gate: &Test,
        in_selection: &BTreeSet<WorkerId>,
    ) {
        generation.parent = gate.players.second.generation;
        generation.sprt = Some(stored_sprt(gate.verification(&self.config.policy)));
        generation.players = gate.pairs.workers().union(in_selection).map(|its| its.0).collect();
        let result = gate.pairs.result();
        if result.pairs() > 0 && gate.kind == Kind::Selection {
            generation.selection = result.0.to_vec();
        } else if result.pairs() > 0 {
            generation.verification = result.0.to_vec();
            generation.verification_pairs = gate.pairs.counted().map(|it| it.half_points).collect();
        }
    }

    fn promote(&mut self, verification: &Test) {
        let net = verification.players.first.clone();
        // Training goes on from the champion, and not from what it has beaten.
        match self.candidates.get(net.generation) {
            Some(Candidate { submitted: Some(_), .. }) => {
                self.candidates.drop_checkpoints(|learner| learner == net.kind);
            }
            Some(Candidate { checkpoint: Some(file), .. }) => {
                self.candidates.keep_checkpoint(net.kind.clone(), file.clone());
            }
            _ => {}
        }
        self.judge(Some(verification), Verdict::Promoted);
        let lineage = self.candidates.history.lineage();
        for opponent in RATING_DISTANCES.iter().filter_map(|back| lineage.get(back - 1)) {
            self.open_test(Kind::Rating, net.clone(), opponent.clone());
        }
        if self.is_leap(verification) {
            self.candidates.schedule.note_leap(self.buffer.counts());
            self.withdraw_training();
        }
        let schedule = self.candidates.schedule.stored();
        self.candidates.history.update(net.generation, &mut self.journal, |promotion| {
            promotion.stale_batches = Some(schedule.stale_batches);
            promotion.stale_positions = schedule.stale_positions;
        });
        self.change_champion(net);
    }

    /// Whether a `gate` shows so large a gain that the earlier games are stale once its candidate is promoted.
    pub(super) fn is_leap(&self, gate: &Test) -> bool {
        let result = gate.pairs.result();
        result.pairs() > 0 && result.estimate().elo >= self.config.policy.buffer.stale_elo
    }

    /// Every candidate that has not lost to the old champion plays its gate afresh against the new one.
    pub(super) fn change_champion(&mut self, net: Net) {
        self.candidates.history.set_champion(net);
        let may_win = |test: &Test| test.pairs.decision().is_none_or(|it| it == Decision::Passed);
        for id in self.tests.ids(|test| test.kind.is_gate() && may_win(test)) {
            if let Some(gate) = self.close_test(id) {
                self.open_gate(gate.kind, gate.players.first);
            }
        }
        self.anchor_champion();
        self.verify_champion_again();
    }
}
