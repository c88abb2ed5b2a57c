//! The trainers that have called since the coordinator started, and what each can train.

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_proto::ids::JobId;
use pawl_proto::v1::{Holder, LeaseTrainingRequest, TrainingProgress};

use crate::core::games::Net;
use crate::policy::{Learner, Policy};

/// A trainer calls twice a second, and is taken to be gone after this long.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Trainers {
    /// By their processes, since two on one machine have the same name.
    trainers: BTreeMap<u64, Trainer>,
    /// The last report on each open job.
    progress: BTreeMap<JobId, TrainingProgress>,
}

#[derive(Default)]
pub(crate) struct Trainer {
    pub(crate) holder: Holder,
    /// What it said when it last asked for a job. After a restart, one that is still training has not.
    pub(crate) declared: Option<LeaseTrainingRequest>,
    last_heard: Duration,
}

/// Why a trainer cannot do a training.
pub(crate) enum Lack<'l> {
    /// Its machine has no outside trainer of this name.
    Command(&'l str),
    Setting(&'l str),
    /// It cannot read the champion.
    NetFormat,
}

impl Trainers {
    pub(crate) fn get(&self, process: &Holder) -> Option<&Trainer> {
        self.trainers.get(&process.process)
    }

    pub(crate) fn connected(&self, now: Duration) -> impl Iterator<Item = &Trainer> {
        self.trainers.values().filter(move |trainer| trainer.is_connected(now))
    }

    pub(crate) fn progress(&self, job: JobId) -> Option<&TrainingProgress> {
        self.progress.get(&job)
    }

    pub(in crate::core) fn hear_from(&mut self, holder: &Holder, now: Duration) -> &mut Trainer {
        self.trainers.retain(|&process, it| process == holder.process || it.is_connected(now));
        let trainer = self.trainers.entry(holder.process).or_default();
        trainer.holder.clone_from(holder);
        trainer.last_heard = now;
        trainer
    }

    pub(in crate::core) fn note_progress(&mut self, job: JobId, report: TrainingProgress) {
        self.progress.insert(job, report);
    }

    pub(in crate::core) fn keep_progress_of(&mut self, wanted: impl Fn(JobId) -> bool) {
        self.progress.retain(|&job, _| wanted(job));
    }
}

impl Trainer {
    /// Why it cannot train `learner` to follow `champion`, if it cannot.
    pub(crate) fn lack<'l>(
        &self,
        learner: &'l Learner,
        champion: &Net,
        policy: &'l Policy,
    ) -> Option<Lack<'l>> {
        let declared = self.declared.as_ref()?;
        if let Some(name) = policy.outside.trainer() {
            return declared.trainers.iter().all(|its| its != name).then_some(Lack::Command(name));
        }
        let unknown = learner.needs.iter().find(|setting| !declared.settings.contains(setting));
        let is_unreadable = !champion.is_read_by(declared.net_format);
        unknown.map(|setting| Lack::Setting(setting)).or(is_unreadable.then_some(Lack::NetFormat))
    }

    fn is_connected(&self, now: Duration) -> bool {
        now <= self.last_heard + SILENCE_TIMEOUT
    }
}
