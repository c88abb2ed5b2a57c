//! The training job. There is one at a time, and none while a candidate is at the gates.

use pawl_games::Rng;
use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    BatchRange, Holder, JobRef, NetInfo, StoredBatch, StoredGeneration, StoredTraining,
    TrainingJob, TrainingProgress, TrainingReport, Verdict,
};

use super::schedule::Due;
use super::{Core, Job};

/// What a trainer handed in, once its files are stored and its net is checked.
pub(crate) enum Trained {
    Candidate { net: String, kind: String, checkpoint: String },
    Unusable(String),
}

impl Core {
    pub(crate) fn lease_training(&mut self, holder: &Holder) -> Option<TrainingJob> {
        if self.run.candidate.is_some() || self.is_finishing() {
            return None;
        }
        let number = if self.training_job().is_some() {
            self.take_over_job(holder, |task| matches!(task, Task::Training(_)))?
        } else {
            let due = self.due();
            let learner = (due.collected >= due.needed).then(|| due.learner.name.clone())?;
            self.issue_job(Task::Training(StoredTraining { learner }), holder)
        };
        let (_, name) = self.training_job()?;
        let learner = self.terms.learners.iter().find(|learner| learner.name == name)?.clone();
        self.schedule.note_training(&learner.name, self.run.positions);
        self.trainer_progress = None;
        self.save_state();
        Some(TrainingJob {
            id: Some(self.job_ref(number)),
            game: self.run.game.clone(),
            generation: self.next_generation(),
            seed: Rng::mix([self.run.seed, self.next_generation().into()]),
            champion: self.champion.id.clone(),
            checkpoint: self.run.checkpoints.get(&learner.name).cloned(),
            batches: Some(self.schedule.worth_training(self.buffer.range())),
            learner: learner.name,
            recipe: learner.recipe,
        })
    }

    /// The batches of `range` that are still in the replay buffer.
    pub(crate) fn batches(&self, range: BatchRange) -> Vec<StoredBatch> {
        self.buffer.within(range).cloned().collect()
    }

    /// Like [`Core::note_progress`], and keeps the report for the status.
    pub(crate) fn note_training_progress(&mut self, report: TrainingProgress) -> bool {
        let wanted = report.progress.as_ref().is_some_and(|progress| {
            self.training_learner(&progress.job).is_some() && self.note_progress(progress)
        });
        if wanted {
            self.trainer_progress = Some(report);
        }
        wanted
    }

    /// Takes the training job's result, and says whether it counts.
    pub(crate) fn accept_training(
        &mut self,
        job: &Option<JobRef>,
        report: TrainingReport,
        trained: Trained,
    ) -> bool {
        let Some(learner) = self.training_learner(job) else { return false };
        self.withdraw_jobs(|job| matches!(job.task, Task::Training(_)));
        self.trainer_progress = None;
        match trained {
            Trained::Candidate { net, kind, checkpoint } => {
                let superseded = self.run.checkpoints.insert(learner, checkpoint.clone());
                self.effects.discards.extend(superseded.filter(|old| *old != checkpoint));
                self.open_gates(
                    NetInfo { id: net, kind, generation: self.next_generation() },
                    report,
                );
            }
            Trained::Unusable(fault) => self.decide(StoredGeneration {
                kind: learner,
                verdict: Verdict::Unusable.into(),
                fault,
                training: Some(report),
                ..StoredGeneration::default()
            }),
        }
        true
    }

    /// The learner of `job`, if that is the open training job.
    pub(crate) fn training_learner(&self, job: &Option<JobRef>) -> Option<String> {
        match &self.jobs[&self.open_job(job)?].task {
            Task::Training(task) => Some(task.learner.clone()),
            _ => None,
        }
    }

    pub(super) fn due(&self) -> Due<'_> {
        self.schedule.due(&self.terms.learners, &self.terms.policy, self.run.positions)
    }

    /// The open training job, and its learner.
    pub(super) fn training_job(&self) -> Option<(&Job, &str)> {
        self.jobs.values().find_map(|job| match &job.task {
            Task::Training(task) => Some((job, task.learner.as_str())),
            _ => None,
        })
    }
}
