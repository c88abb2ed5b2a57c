//! The training job. There is one at a time, and none while a candidate is at the gates.

use pawl_games::Rng;
use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    ArchivedBatch, BatchRange, Holder, JobRef, NetInfo, StoredBatch, StoredCandidate,
    StoredGeneration, StoredTraining, TrainingJob, TrainingProgress, TrainingReport, Verdict,
};

use super::jobs::Applicant;
use super::schedule::Due;
use super::{Buffer, Core, Damaged, Job, Records, Refusal};

/// What a trainer handed in, once its files are stored and its net is checked.
pub(crate) enum Trained {
    Candidate { net: NetInfo, checkpoint: String },
    Unusable(String),
}

impl Core {
    pub(crate) fn lease_training(&mut self, holder: &Holder) -> Option<TrainingJob> {
        self.trainer_heard = self.now;
        if self.run.candidate.is_some() || self.is_finishing() || self.is_paused() {
            return None;
        }
        let number = if self.training_job().is_some() {
            self.waiting_job(holder, Applicant::Trainer)?
        } else {
            let due = self.due();
            let is_due = due.collected >= due.needed && self.run.submissions.is_empty();
            let learner = is_due.then(|| due.learner.name.clone())?;
            self.issue_job(Task::Training(StoredTraining { learner }))
        };
        self.lease_job(number, holder);
        let (_, name) = self.training_job()?;
        let learner = self.terms.learners.iter().find(|learner| learner.name == name)?.clone();
        self.schedule.note_training(&learner.name, self.run.intake);
        self.trainer_progress = None;
        Some(TrainingJob {
            id: Some(self.job_ref(number)),
            game: self.run.game.clone(),
            generation: self.next_generation(),
            seed: Rng::mix([self.run.seed, self.next_generation().into()]),
            champion: self.champion.id.clone(),
            checkpoint: self.run.checkpoints.get(&learner.name).cloned(),
            batches: Some(self.schedule.worth_training(self.run.batches)),
            rehearsal: self.schedule.rehearsal(&learner, &self.terms.policy, self.run.intake),
            learner: learner.name,
            recipe: learner.recipe,
        })
    }

    /// The files of the batches of `range` that are in the replay buffer.
    pub(crate) fn batch_files(&self, range: BatchRange) -> Vec<String> {
        self.buffer.within(range).map(|batch| batch.file.clone()).collect()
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
        Ok(Buffer::restore(records, &self.roster, positions)?.within(range).map(describe).collect())
    }

    /// Like [`Core::note_progress`], and keeps the report for the status.
    pub(crate) fn note_training_progress(&mut self, report: TrainingProgress) -> bool {
        let Some(progress) = &report.progress else { return false };
        let name = progress.holder.as_ref().map_or("", |holder| &holder.name);
        let wanted = self.held_training(&progress.job, name).is_ok_and(|held| held.is_some())
            && self.note_progress(progress);
        if wanted {
            self.trainer_progress = Some(report);
        }
        wanted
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
        match trained {
            Trained::Candidate { net, checkpoint } => {
                self.run.checkpoints.insert(learner, checkpoint);
                self.open_gates(StoredCandidate {
                    net: Some(net),
                    training: Some(report),
                    ..StoredCandidate::default()
                });
            }
            Trained::Unusable(fault) => self.reject_training(&learner, fault, Some(report)),
        }
        Ok(true)
    }

    /// The learner of `job`, if that is the open training job.
    pub(crate) fn held_training(
        &self,
        job: &Option<JobRef>,
        trainer: &str,
    ) -> Result<Option<String>, Refusal> {
        let number = self.held_job(job, trainer)?;
        Ok(number.and_then(|number| self.jobs[&number].learner()).map(str::to_owned))
    }

    pub(super) fn reject_training(
        &mut self,
        learner: &str,
        fault: String,
        training: Option<TrainingReport>,
    ) {
        self.decide(StoredGeneration {
            kind: learner.to_owned(),
            verdict: Verdict::Unusable.into(),
            fault,
            training,
            ..StoredGeneration::default()
        });
    }

    pub(super) fn withdraw_training(&mut self) {
        self.withdraw_jobs(|job| job.learner().is_some());
        self.trainer_progress = None;
    }

    /// A learner that comes before the champion's kind has nothing left to add.
    pub(super) fn due(&self) -> Due<'_> {
        let learners = &self.terms.learners;
        let first = learners.iter().position(|learner| learner.name == self.champion.kind);
        self.schedule.due(&learners[first.unwrap_or(0)..], &self.terms.policy, self.run.intake)
    }

    /// The open training job, and its learner.
    pub(super) fn training_job(&self) -> Option<(&Job, &str)> {
        self.jobs.values().find_map(|job| Some((job, job.learner()?)))
    }
}
