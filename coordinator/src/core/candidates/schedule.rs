//! When to train, with which learner, and what to change when candidates keep failing.

use pawl_proto::v1::{BatchRange, Rehearsal, StoredGeneration, StoredSchedule};

use crate::core::buffer::Counts;
use crate::policy::{Learner, Plateau, Policy, growth};

/// Training goes over the archive once that would fill the buffer this many times.
const LEAST_BUFFERS: u64 = 2;
/// One training changes the nodes that hold self-play to the trainers' pace by a factor in this range.
const PACE_FACTORS: (f64, f64) = (0.5, 4.0);

pub(crate) struct Schedule(StoredSchedule);

/// The next training, and how near it is.
pub(crate) struct Due<'l> {
    pub(crate) learner: &'l Learner,
    pub(crate) collected: u64,
    pub(crate) needed: u64,
}

impl From<StoredSchedule> for Schedule {
    fn from(stored: StoredSchedule) -> Self {
        Self(stored)
    }
}

impl Schedule {
    pub(crate) fn stored(&self) -> StoredSchedule {
        self.0.clone()
    }

    /// Whichever training comes first, given that the run has `positions`.
    pub(crate) fn due<'l>(
        &self,
        learners: &'l [Learner],
        policy: &Policy,
        positions: u64,
    ) -> Option<Due<'l>> {
        let reached = learners.iter().rposition(|learner| learner.first_positions <= positions);
        let due = |learner: &'l Learner| {
            if learner.name == self.0.learner {
                let needed = self.fresh_needed(learner, policy);
                Due { learner, collected: positions - self.0.trained_at, needed }
            } else {
                let stale = self.0.lost_at;
                let first = learner.first_positions;
                let since_stale = if stale > 0 { stale + learner.fresh_positions } else { 0 };
                Due { learner, collected: positions, needed: first.max(since_stale) }
            }
        };
        // On a tie the later learner goes first.
        let candidates = learners[reached.unwrap_or(0)..].iter().rev().map(due);
        candidates.min_by_key(|due| due.needed.saturating_sub(due.collected))
    }

    pub(in crate::core) fn note_training(&mut self, learner: &str, positions: u64) {
        if self.0.learner != learner {
            // One learner's plateau says nothing about another's.
            self.0.learner = learner.to_owned();
            self.0.failures = 0;
            self.0.raises = 0;
        }
        self.0.trained_at = positions;
    }

    /// The buffer has lost games, perhaps all, so training waits for fresh ones.
    pub(in crate::core) fn note_loss(&mut self, positions: u64) {
        self.0.trained_at = positions;
        self.0.lost_at = positions;
    }

    /// Training waits for the new champion's own games, and reads no earlier ones.
    pub(in crate::core) fn note_leap(&mut self, counts: Counts) {
        self.note_loss(counts.intake);
        self.0.stale_batches = counts.batches;
        self.0.stale_positions = counts.positions;
    }

    /// Failures against one champion say nothing about another, and the leaps that came after the
    /// `promotion` that is returned to are undone. Generation 0 has none.
    pub(in crate::core) fn note_roll_back(
        &mut self,
        positions: u64,
        promotion: Option<&StoredGeneration>,
    ) {
        self.0.trained_at = positions;
        self.0.failures = 0;
        if let Some(batches) = promotion.map_or(Some(0), |promotion| promotion.stale_batches) {
            self.0.stale_batches = batches;
            self.0.stale_positions = promotion.map_or(0, |promotion| promotion.stale_positions);
        }
    }

    /// The batches that are worth training on, of those before `end`.
    pub(crate) fn worth_training(&self, end: u64) -> BatchRange {
        BatchRange { first: self.0.stale_batches, end }
    }

    pub(in crate::core) fn note_verdict(&mut self, promoted: bool, plateau: &Plateau) {
        self.0.failures = if promoted { 0 } else { self.0.failures + 1 };
        if !promoted && self.0.failures.is_multiple_of(plateau.patience) {
            self.0.raises += 1;
        }
    }

    /// Notes that during a training, self-play at `nodes` made `surplus` times the positions that the
    /// trainers can read. Deeper games come more slowly, and teach more.
    pub(in crate::core) fn note_pace(
        &mut self,
        nodes: u64,
        surplus: f64,
        policy: &Policy,
        positions: u64,
    ) {
        let wanted = (nodes as f64 * surplus.clamp(PACE_FACTORS.0, PACE_FACTORS.1)) as u64;
        let is_needed = wanted > self.planned_nodes(policy, positions);
        self.0.least_nodes = if is_needed { wanted } else { 0 };
    }

    /// Soft nodes a move in self-play.
    pub(crate) fn nodes(&self, policy: &Policy, positions: u64) -> u64 {
        let least = if policy.selfplay.follow_trainers { self.0.least_nodes } else { 0 };
        self.planned_nodes(policy, positions).max(least.min(policy.plateau.max_nodes))
    }

    /// A young net learns more from many positions than from deep ones.
    fn planned_nodes(&self, policy: &Policy, positions: u64) -> u64 {
        const STEPS: u64 = 4;
        let steps = ((STEPS - 1) * positions).checked_div(policy.selfplay.warm_up_positions);
        let base = (policy.selfplay.nodes * steps.map_or(STEPS, |steps| (1 + steps).min(STEPS)))
            .div_ceil(STEPS);
        let for_plateaus = policy.plateau.nodes_growth.powf(self.0.raises.into());
        policy
            .plateau
            .raise(base, for_plateaus * growth(positions, policy.selfplay.growth_positions))
    }

    /// The candidates that have failed in a row, once they make a plateau.
    pub(crate) fn plateau(&self, plateau: &Plateau) -> Option<usize> {
        (self.0.failures >= plateau.patience).then_some(self.0.failures as usize)
    }

    /// What `learner` passes over when the run has `positions`, if that is more than the buffer.
    pub(crate) fn archive_window(
        &self,
        learner: &Learner,
        policy: &Policy,
        positions: u64,
    ) -> Option<Rehearsal> {
        self.archived(learner, policy, positions)?;
        let least = LEAST_BUFFERS * policy.buffer.positions;
        let newest = ((positions as f64 * learner.archive_share) as u64).max(least);
        Some(Rehearsal {
            positions: newest.min(learner.rehearsal_positions),
            window: policy.buffer.positions,
        })
    }

    /// About how many positions it could pass over, with the oldest too.
    fn archived(&self, learner: &Learner, policy: &Policy, positions: u64) -> Option<u64> {
        let usable = positions.saturating_sub(self.0.stale_positions);
        Some(usable.min(learner.rehearsal_positions))
            .filter(|&archived| archived >= LEAST_BUFFERS * policy.buffer.positions)
    }

    /// More than a whole buffer of fresh positions would only push some out unused. But training on
    /// the archive uses them all, and waits in proportion to its size, so that it takes a steady share of the time.
    fn fresh_needed(&self, learner: &Learner, policy: &Policy) -> u64 {
        let for_failures = policy.plateau.data_growth.powf(self.0.failures.into());
        let factor = for_failures * growth(self.0.trained_at, learner.growth_positions);
        let most = policy.buffer.positions.min(learner.max_fresh_positions);
        let archived = self.archived(learner, policy, self.0.trained_at).unwrap_or(0);
        let for_archive = archived as f64 * learner.rehearsal_growth;
        grown(learner.fresh_positions, factor, most).max(for_archive as u64)
    }
}

fn grown(base: u64, factor: f64, most: u64) -> u64 {
    let grown = base as f64 * factor;
    (grown.round() as u64).min(most).max(base)
}
