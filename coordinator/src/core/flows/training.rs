//! The training job. There is one at a time, and none while a candidate is at the gates.

use pawl_games::Rng;
use pawl_proto::v1::{
    ArchivedBatch, BatchRange, Holder, JobRef, NetInfo, StoredBatch, StoredGeneration, TrainingJob,
    TrainingProgress, TrainingReport, Verdict,
};

use crate::core::buffer::Replay;
use crate::core::candidates::{Candidate, Due};
use crate::core::jobs::{Applicant, Job, Task};
use crate::core::records::{Damaged, Records};
use crate::core::refusal::Refusal;
use crate::core::state::Core;

/// What a trainer handed in, once its files are stored and its net is checked.
pub(crate) enum Trained {
    Candidate { net: NetInfo, checkpoint: String },
    Unusable(String),
}

impl Core {
    /// Whether a trainer whose machine has these outside `trainers` can do the run's training.
    pub(crate) fn suits_trainer(&self, trainers: &[String]) -> bool {
        self.config
            .policy
            .outside
            .trainer()
            .is_none_or(|name| trainers.iter().any(|its| its == name))
    }

    pub(crate) fn lease_training(&mut self, holder: &Holder) -> Option<TrainingJob> {
        self.candidates.trainer.last_heard = self.clock.now;
        if self.candidates.at_gates().is_some() || self.is_finishing() || self.is_paused() {
            return None;
        }
        let job = if self.jobs.training().is_some() {
            self.waiting_job(holder, Applicant::Trainer)?
        } else {
            let due = self.training_due()?;
            let is_due = due.collected >= due.needed && self.candidates.submissions().is_empty();
            let learner = is_due.then(|| due.learner.name.clone())?;
            self.jobs.issue(Task::Training { learner }, &mut self.journal)
        };
        self.lease(job, holder);

        let learner = self.config.learner(self.jobs.get(job)?.learner()?)?.clone();
        let counts = self.buffer.counts();
        self.candidates.schedule.note_training(&learner.name, counts.intake);
        self.candidates.trainer.progress = None;
        let schedule = &self.candidates.schedule;
        let generation = self.candidates.history.next_number();
        Some(TrainingJob {
            id: Some(self.run.job_ref(job)),
            game: self.run.game.to_string(),
            generation,
            seed: Rng::mix([self.run.seed, generation.into()]),
            champion: self.candidates.champion().id.to_string(),
            checkpoint: self.candidates.checkpoint(&learner.name).cloned(),
            batches: Some(schedule.worth_training(counts.batches)),
            rehearsal: schedule.archive_window(&learner, &self.config.policy, counts.intake),
            trainer: self.config.policy.outside.trainer().unwrap_or_default().to_owned(),
            learner: learner.name,
            recipe: learner.recipe,
        })
    }

    /// The batches of `range` that a buffer of `positions` would hold.
    pub(crate) fn archived_batches(
        &self,
        records: &impl Records,
        range: BatchRange,
        positions: u64,
    ) -> Result<Vec<ArchivedBatch>, Damaged> {
        let describe = |batch: &StoredBatch| ArchivedBatch {
            id: batch.file.clone(),
            train_positions: batch.positions - batch.holdout,
        };
        Ok(Replay::restore(records, &self.workers, positions)?
            .within(range)
            .map(describe)
            .collect())
    }

    /// Like [`Core::note_progress`], and keeps the report for the status.
    pub(crate) fn note_training_progress(&mut self, report: TrainingProgress) -> bool {
        let Some(progress) = &report.progress else { return false };
        let name = progress.holder.as_ref().map_or("", |holder| &holder.name);
        let is_wanted = self.held_training(&progress.job, name).is_ok_and(|held| held.is_some())
            && self.note_progress(progress);
        if is_wanted {
            self.candidates.trainer.progress = Some(report);
        }
        is_wanted
    }

    /// Takes the training job's result, and says whether it counts.
    pub(crate) fn accept_training(
        &mut self,
        job: &Option<JobRef>,
        trainer: &str,
        report: TrainingReport,
        trained: Trained,
    ) -> Result<bool, Refusal> {
        let Some(learner) = self.held_training(job, trainer)? else { return Ok(false) };
        self.withdraw_training();
        self.cpu_time.add_training(report.core_millis);
        let training = Some(report);
        match trained {
            Trained::Candidate { net, checkpoint } => {
                self.candidates.keep_checkpoint(learner, checkpoint);
                self.open_gates(Candidate { net: net.into(), training, ..Candidate::default() });
            }
            Trained::Unusable(fault) => self.reject_training(&learner, fault, training),
        }
        Ok(true)
    }

    /// The learner of `job`, if that is the open training job.
    pub(crate) fn held_training(
        &self,
        job: &Option<JobRef>,
        trainer: &str,
    ) -> Result<Option<String>, Refusal> {
        Ok(self.held_job(job, trainer)?.and_then(Job::learner).map(str::to_owned))
    }

    pub(super) fn reject_training(
        &mut self,
        learner: &str,
        fault: String,
        training: Option<TrainingReport>,
    ) {
        self.add_generation(StoredGeneration {
            kind: learner.to_owned(),
            verdict: Verdict::Unusable.into(),
            fault,
            training,
            ..StoredGeneration::default()
        });
    }

    pub(super) fn withdraw_training(&mut self) {
        self.jobs.withdraw(|job| job.learner().is_some(), &mut self.journal);
        self.candidates.trainer.progress = None;
    }

    /// A learner that comes before the champion's kind has nothing left to add. Nothing is due in a run
    /// without a learner.
    pub(crate) fn training_due(&self) -> Option<Due<'_>> {
        let learners = &self.config.learners;
        let kind = &self.candidates.champion().kind;
        let first = learners.iter().position(|learner| learner.name == *kind).unwrap_or(0);
        let intake = self.buffer.counts().intake;
        self.candidates.schedule.due(&learners[first..], &self.config.policy, intake)
    }
}
