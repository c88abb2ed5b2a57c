//! A candidate's way to the title: selection, verification, the verdict, and then its rating.

use pawl_proto::ids::WorkerId;
use pawl_proto::v1::{NetInfo, StoredGeneration, Verdict};

use crate::core::candidates::{Candidate, Place};
use crate::core::events::Event;
use crate::core::games::{Kind, Net};
use crate::core::refusal::Refusal;
use crate::core::state::Core;
use crate::core::tests::{Test, stored_sprt};

/// A new champion is rated against those that reigned this many promotions earlier. The longer
/// links keep the errors of the short ones from adding up.
const RATING_DISTANCES: [usize; 3] = [1, 2, 4];

impl Core {
    /// Queues a net from elsewhere, and gives the number that its generation is expected to have.
    pub(crate) fn submit(&mut self, net: NetInfo, name: String) -> Result<u32, Refusal> {
        let net = Net::from(net);
        let champion = self.candidates.champion();
        if net.id == champion.id {
            return Err(Refusal::AlreadyChampion(champion.generation));
        }
        let next = self.candidates.history.next_number();
        if self.candidates.at_gates().is_some_and(|candidate| candidate.net.id == net.id) {
            return Ok(next);
        }
        let place = match self.candidates.submit(net, &name)? {
            Place::Known(place) => place,
            Place::New(place) => {
                self.announce(Event::Submitted { name });
                place
            }
        };
        Ok(next + u32::from(self.has_candidate_in_flight()) + place as u32)
    }

    /// Lets the first net that waits meet the gates, if they are free.
    pub(super) fn admit_submission(&mut self) {
        if !self.candidates.submissions().is_empty()
            && !self.has_candidate_in_flight()
            && !self.is_finishing()
            && let Some(candidate) = self.candidates.next_submission()
        {
            self.withdraw_training();
            self.open_gates(candidate);
        }
    }

    fn has_candidate_in_flight(&self) -> bool {
        self.candidates.at_gates().is_some()
            || self.jobs.training().is_some_and(|(job, _)| job.is_held_at(self.clock.now))
    }

    pub(super) fn open_gates(&mut self, candidate: Candidate) {
        let net = self.candidates.enter(candidate);
        self.open_test(Kind::Selection, net, self.candidates.champion().clone());
    }

    pub(super) fn close_gate(&mut self) -> Option<Test> {
        self.close_test(self.tests.gate()?.id)
    }

    pub(super) fn pass_selection(&mut self, selection: Test) {
        self.candidates.pass_selection(selection.pairs.result(), selection.pairs.workers());
        self.open_test(Kind::Verification, selection.players.first, selection.players.second);
    }

    /// Sends the candidate back to selection, if it won that with the pairs of `worker`.
    pub(super) fn undo_selection_by(&mut self, worker: WorkerId) {
        if self.candidates.at_gates().is_some_and(|its| its.workers.contains(&worker)) {
            let candidate = self.candidates.leave_gates();
            self.close_gate();
            self.open_gates(candidate);
        }
    }

    /// Gives the candidate its verdict, at the last `gate` that it reached.
    pub(super) fn judge(&mut self, gate: &Test, verdict: Verdict) {
        let generation = self.leave_gates(gate, verdict);
        self.add_generation(generation);
    }

    pub(super) fn judge_unusable(&mut self, gate: &Test, fault: &str) {
        let generation = self.leave_gates(gate, Verdict::Unusable);
        self.add_generation(StoredGeneration { fault: fault.to_owned(), ..generation });
    }

    fn leave_gates(&mut self, gate: &Test, verdict: Verdict) -> StoredGeneration {
        let candidate = self.candidates.leave_gates();
        let net = &gate.players.first;
        let mut generation = StoredGeneration {
            kind: net.kind.clone(),
            net: Some(net.id.to_string()),
            cost_percent: net.cost_percent,
            verdict: verdict.into(),
            training: candidate.training,
            submitted: candidate.submitted,
            selection: candidate.selection.map_or(Vec::new(), |result| result.0.to_vec()),
            sprt: Some(stored_sprt(gate.verification(&self.config.policy))),
            players: gate.pairs.workers().union(&candidate.workers).map(|its| its.0).collect(),
            ..StoredGeneration::default()
        };
        let result = gate.pairs.result();
        if result.pairs() > 0 && gate.kind == Kind::Selection {
            generation.selection = result.0.to_vec();
        } else if result.pairs() > 0 {
            generation.verification = result.0.to_vec();
            generation.verification_pairs = gate.pairs.counted().map(|it| it.half_points).collect();
        }
        generation
    }

    pub(super) fn promote(&mut self, verification: &Test) {
        let net = verification.players.first.clone();
        // Training goes on from a submitted champion, and not from what it has beaten.
        if self.candidates.at_gates().is_some_and(|candidate| candidate.submitted.is_some()) {
            self.candidates.drop_checkpoints(|learner| learner == net.kind);
        }
        self.judge(verification, Verdict::Promoted);
        let lineage = self.candidates.history.lineage();
        for opponent in RATING_DISTANCES.iter().filter_map(|back| lineage.get(back - 1)) {
            self.open_test(Kind::Rating, net.clone(), opponent.clone());
        }
        if verification.pairs.result().estimate().elo >= self.config.policy.buffer.stale_elo {
            self.candidates.schedule.note_leap(self.buffer.counts());
        }
        let schedule = self.candidates.schedule.stored();
        self.candidates.history.update(net.generation, &mut self.journal, |promotion| {
            promotion.stale_batches = Some(schedule.stale_batches);
            promotion.stale_positions = schedule.stale_positions;
        });
        self.crown(net);
    }

    pub(super) fn crown(&mut self, net: Net) {
        self.candidates.history.crown(net);
        self.anchor_champion();
        self.verify_champion_again();
    }

    /// Adds a decided generation to the history, with the state of the run at this time.
    pub(super) fn add_generation(&mut self, generation: StoredGeneration) {
        let is_promoted = generation.verdict() == Verdict::Promoted;
        // That a submitted net fails says nothing about the training.
        let is_failure =
            generation.verdict() != Verdict::Withdrawn && generation.submitted.is_none();
        if is_promoted || is_failure {
            self.candidates.schedule.note_verdict(is_promoted, &self.config.policy.plateau);
        }
        let counts = self.buffer.counts();
        let generation = StoredGeneration {
            games: counts.games,
            batches: counts.batches,
            seconds: self.clock.running_time.as_secs(),
            core_millis: self.cpu_time.of_the_run(),
            settings: self.config.settings.clone(),
            nodes: self.self_play_nodes(),
            ..generation
        };
        self.candidates.history.push(generation, &mut self.journal);
    }
}
