//! Plain sentences on what to try: when nothing is being promoted, and when a larger net would pay.

use std::time::Duration;

use pawl_proto::thousands;
use pawl_proto::v1::{Stage, StoredGeneration, Verdict};

use super::Core;
use super::engines::lack_of;

/// Whoever has been silent for this long is not there.
const PATIENCE: Duration = Duration::from_secs(10);
/// One failed candidate may be bad luck.
const LEAST_FAILURES: usize = 2;
/// A holdout loss this many times the training loss shows a net that has learnt its games by heart.
const OVERFITTING: f64 = 1.25;
/// Less of the buffer than this is too little news for a candidate to differ from the last.
const LEAST_FRESH_SHARE: f64 = 0.1;

impl Core {
    pub(super) fn advice(&self) -> Option<String> {
        if self.is_paused() || self.is_finishing() {
            return None;
        }
        let is_past = |heard: Duration, patience| self.now > heard + patience;
        if is_past(Duration::ZERO, PATIENCE)
            && self.roster.connected(self.lately()).next().is_none()
        {
            return Some(
                "No worker is connected, so no games are played: start `pawl worker`.".into(),
            );
        }
        if let Some(advice) = self.deadlock_advice() {
            return Some(advice);
        }
        if self.activity().stage() == Stage::AwaitingTrainer
            && is_past(self.trainer_heard, PATIENCE)
        {
            return Some(
                "Training is due, but no trainer is connected: start `pawl trainer`.".into(),
            );
        }
        if let Some(engine) = self.describe_engines().into_iter().find(|engine| engine.workers == 0)
            && is_past(Duration::ZERO, PATIENCE)
        {
            return Some(format!("Some games wait, because {}.", lack_of(&[&engine.name])));
        }
        let failed = self.generations.last_chunk::<LEAST_FAILURES>()?;
        let has_failed = |generation: &StoredGeneration| {
            generation.submitted.is_none()
                && !matches!(generation.verdict(), Verdict::Promoted | Verdict::Withdrawn)
        };
        failed.iter().all(has_failed).then(|| self.diagnosis(failed))
    }

    /// It goes by the positions that the last training had.
    pub(super) fn growth_advice(&self) -> Option<String> {
        let last = self.generations.iter().rfind(|generation| generation.training.is_some())?;
        let positions = last.training.as_ref()?.train_positions;
        let learner = self.terms.learners.iter().find(|learner| learner.name == last.kind)?;
        let (_, net) = learner.larger_nets.iter().rfind(|(needed, _)| positions >= *needed)?;
        Some(format!(
            "Training now has {} positions, which are enough for a larger net ({net}): \
             `pawl admin settings {}.grow=true` lets the run grow.",
            thousands(positions),
            learner.name
        ))
    }

    fn diagnosis(&self, [before, last]: &[StoredGeneration; LEAST_FAILURES]) -> String {
        let (learner, training) = (&last.kind, last.training.clone().unwrap_or_default());
        let losses =
            training.epochs.last().and_then(|end| Some(end.holdout_loss? / end.train_loss));
        let per_game = self.run.positions as f64 / self.run.games.max(1) as f64;
        let fresh = (last.games - before.games) as f64 * per_game;
        if last.verdict() == Verdict::Unusable {
            format!("The last candidate was unusable ({}): look at the logs.", last.fault)
        } else if let Some(ratio) = losses.filter(|&ratio| ratio > OVERFITTING) {
            format!(
                "The last candidate overfits, with a holdout loss {:.0}% above its training loss: lower \
                 `{learner}.epochs`, or raise `buffer.positions`.",
                100.0 * (ratio - 1.0)
            )
        } else if last.verdict() != Verdict::LostSelection {
            format!(
                "Candidates win selection, but gain less than the {:.0} Elo that verification can see: \
                 lower `gates.elo1` and raise `gates.max_pairs`, or wait for the gains to add up.",
                self.terms.policy.gates_at(self.run.positions).elo1
            )
        } else if fresh < LEAST_FRESH_SHARE * training.train_positions as f64 {
            format!(
                "The last candidate had too little fresh data, about {} of its {} positions: raise \
                 `{learner}.fresh_positions`.",
                thousands(fresh as u64),
                thousands(training.train_positions)
            )
        } else {
            "Candidates lose selection, so these games teach little that the champion does not know: \
             raise `selfplay.nodes`."
                .into()
        }
    }
}
