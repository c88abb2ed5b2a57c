//! Training jobs. They go on while earlier candidates are at the gates, on any number of trainers.

use pawl_games::Rng;
use pawl_proto::ids::JobId;
use pawl_proto::v1::{
    ArchivedBatch, BatchRange, Holder, JobRef, LeaseTrainingRequest, NetInfo, StoredBatch,
    TrainingJob, TrainingProgress, TrainingReport,
};

use crate::core::buffer::Replay;
use crate::core::candidates::{Candidate, Due, Lack, Trainer};
use crate::core::events::Event;
use crate::core::games::Net;
use crate::core::jobs::{Applicant, Group, Job, Task, Training};
use crate::core::records::{Damaged, Records};
use crate::core::refusal::Refusal;
use crate::core::state::Core;

/// What a trainer handed in, once its files are stored and its net is checked.
pub(crate) enum Trained {
    Candidate { net: NetInfo, checkpoint: String },
    Unusable(String),
}

impl Core {
    pub(crate) fn lease_training(
        &mut self,
        holder: &Holder,
        request: LeaseTrainingRequest,
    ) -> Option<TrainingJob> {
        self.candidates.trainers.hear_from(holder, self.clock.now).declared = Some(request);
        if self.is_paused() || !self.is_asked_for(self.expected_number()) {
            return None;
        }
        let job =
            self.waiting_job(holder, Applicant::Trainer).or_else(|| self.next_training(holder))?;
        let generation = self.expected_number();
        let counts = self.buffer.counts();
        let nodes = self.self_play_nodes();
        self.jobs.change_training(job, |training| {
            // Variants start from the same checkpoint, whenever each is leased.
            if training.variant.is_empty() {
                training.checkpoint = self.candidates.checkpoint(&training.learner).cloned();
            }
            training.positions = counts.positions;
            training.nodes = nodes;
        });
        self.lease(job, holder);
        self.candidates.trainers.keep_progress_of(|it| it != job && self.jobs.get(it).is_some());

        let training = self.jobs.get(job)?.training()?;
        let learner = self.config.learner(&training.learner)?;
        self.candidates.schedule.note_training(&learner.name, counts.intake);
        let schedule = &self.candidates.schedule;
        Some(TrainingJob {
            id: Some(self.run.job_ref(job)),
            game: self.run.game.to_string(),
            generation,
            seed: Rng::mix([self.run.seed, generation.into()]),
            champion: self.candidates.champion().id.to_string(),
            checkpoint: training.checkpoint.clone(),
            batches: Some(schedule.worth_training(counts.batches)),
            rehearsal: schedule.archive_window(learner, &self.config.policy, counts.intake),
            trainer: self.config.policy.outside.trainer().unwrap_or_default().to_owned(),
            learner: learner.name.clone(),
            recipe: learner.recipe_of(&training.variant)?.clone(),
        })
    }

    /// Opens a job for each variant of the training that is due, and gives the first.
    fn next_training(&mut self, holder: &Holder) -> Option<JobId> {
        let due = self.training_due().filter(|due| due.collected >= due.needed)?;
        let has_waiting_job =
            self.jobs.of(Group::Training).any(|job| !job.is_held_at(self.clock.now));
        let awaits_leap = self.tests.iter().any(|test| test.kind.is_gate() && self.is_leap(test));
        if has_waiting_job
            || awaits_leap
            || !self.candidates.submissions().is_empty()
            || !self.has_room_for_a_candidate()
            || !self.can_train(holder, &due.learner.name)
        {
            return None;
        }
        let plain = Training {
            learner: due.learner.name.clone(),
            checkpoint: self.candidates.checkpoint(&due.learner.name).cloned(),
            ..Training::default()
        };
        let mut variants: Vec<_> =
            due.learner.variants.iter().map(|(name, _)| name.clone()).collect();
        if variants.is_empty() {
            variants.push(String::new());
        }
        let issue = |variant| {
            self.jobs
                .issue(Task::Training(Training { variant, ..plain.clone() }), &mut self.journal)
        };
        variants.into_iter().map(issue).min()
    }

    pub(super) fn can_train(&self, holder: &Holder, learner: &str) -> bool {
        let trainer = self.candidates.trainers.get(holder);
        trainer.is_some_and(|trainer| self.lack_of(trainer, learner).is_none())
    }

    /// Why `trainer` cannot train the learner with this name, if it cannot.
    pub(crate) fn lack_of(&self, trainer: &Trainer, learner: &str) -> Option<Lack<'_>> {
        trainer.lack(self.config.learner(learner)?, self.candidates.champion(), &self.config.policy)
    }

    /// The connected trainers that can do the next training.
    pub(crate) fn count_able_trainers(&self) -> u32 {
        let Some(due) = self.training_due() else { return 0 };
        let connected = self.candidates.trainers.connected(self.clock.now);
        connected.filter(|trainer| self.lack_of(trainer, &due.learner.name).is_none()).count()
            as u32
    }

    pub(super) fn count_held_trainings(&self) -> u32 {
        self.jobs.of(Group::Training).filter(|job| job.is_held_at(self.clock.now)).count() as u32
    }

    pub(super) fn has_room_for_a_candidate(&self) -> bool {
        let most = match self.config.policy.gates.candidates {
            0 => self.count_able_trainers() + 1,
            most => most,
        };
        let next = self.expected_number();
        next - self.candidates.history.next_number() < most && self.is_asked_for(next)
    }

    /// The number of a candidate that is begun now, if those in training are handed in before it.
    fn expected_number(&self) -> u32 {
        self.candidates.next_number() + self.count_held_trainings()
    }

    fn is_asked_for(&self, generation: u32) -> bool {
        self.config.generations.is_none_or(|last| generation <= last)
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
        let Some(holder) = &progress.holder else { return false };
        let Ok(Some(job)) = self.held_training(&progress.job, &holder.name) else { return false };
        self.renew(job, holder, progress.done);
        self.candidates.trainers.hear_from(holder, self.clock.now);
        self.candidates.trainers.note_progress(job, report);
        true
    }

    /// Takes a training job's result, and says whether it counts.
    pub(crate) fn accept_training(
        &mut self,
        job: &Option<JobRef>,
        trainer: &str,
        report: TrainingReport,
        trained: Trained,
    ) -> Result<bool, Refusal> {
        let held = self.held_training(job, trainer)?;
        let closed = held.and_then(|id| self.jobs.close(id, &mut self.journal));
        let Some(training) = closed.as_ref().and_then(Job::training) else { return Ok(false) };
        self.cpu_time.add_training(report.core_millis);
        match trained {
            Trained::Candidate { net, checkpoint } => {
                self.follow_trainers(training);
                let checkpoint = self.go_on_from(checkpoint, training);
                self.open_gates(Candidate {
                    net: net.into(),
                    training: Some(report),
                    variant: training.variant.clone(),
                    checkpoint,
                    ..Candidate::default()
                });
            }
            Trained::Unusable(fault) => self.reject_training(training, fault, Some(report)),
        }
        Ok(true)
    }

    /// The next training starts from the `checkpoint` of this one, unless it is of a later variant or
    /// another has overtaken it. In that case the checkpoint is returned.
    fn go_on_from(&mut self, checkpoint: String, training: &Training) -> Option<String> {
        let is_first = self.config.is_first_variant(&training.learner, &training.variant);
        // A job that version 0.1.0 leased has no nodes, and does not say where it started.
        let is_latest = training.nodes == 0
            || training.checkpoint.as_ref() == self.candidates.checkpoint(&training.learner);
        if is_first && is_latest {
            self.candidates.keep_checkpoint(training.learner.clone(), checkpoint);
            return None;
        }
        Some(checkpoint)
    }

    /// Holds self-play to the pace at which the trainers read. Each reads a bufferful in one training,
    /// or on the archive as much as training waits for.
    fn follow_trainers(&mut self, training: &Training) {
        let Some(due) = self.training_due() else { return };
        let policy = &self.config.policy;
        let trainers = f64::from(self.count_able_trainers().max(1));
        let trainings = trainers / due.learner.variants.len().max(1) as f64;
        let readable = policy.buffer.positions.max(due.needed) as f64 * trainings;
        let positions = self.buffer.counts().positions;
        let surplus = positions.saturating_sub(training.positions) as f64 / readable;
        let before = self.self_play_nodes();
        self.candidates.schedule.note_pace(training.nodes, surplus, policy, positions);
        if self.self_play_nodes() > before {
            self.announce(Event::NodesRaised(self.self_play_nodes()));
        }
    }

    /// The id of `job`, if that is an open training job.
    pub(crate) fn held_training(
        &self,
        job: &Option<JobRef>,
        trainer: &str,
    ) -> Result<Option<JobId>, Refusal> {
        Ok(self.held_job(job, trainer)?.filter(|job| job.training().is_some()).map(|job| job.id))
    }

    pub(super) fn reject_training(
        &mut self,
        training: &Training,
        fault: String,
        report: Option<TrainingReport>,
    ) {
        self.open_gates(Candidate {
            net: Net { kind: training.learner.clone(), ..Net::default() },
            training: report,
            variant: training.variant.clone(),
            fault: Some(fault),
            ..Candidate::default()
        });
    }

    pub(super) fn withdraw_training(&mut self) {
        self.jobs.withdraw(|job| job.training().is_some(), &mut self.journal);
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
