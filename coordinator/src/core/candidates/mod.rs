//! The run's nets: the candidate at the gates, those that wait for them, the training that makes the
//! next, and the history of all that are decided.

mod history;
mod schedule;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use pawl_proto::ids::WorkerId;
use pawl_proto::v1::{StoredCandidate, StoredRun, TrainingProgress, TrainingReport};
use pawl_rating::Pentanomial;

pub(crate) use self::history::{History, is_in_doubt};
pub(crate) use self::schedule::{Due, Schedule};
use super::games::Net;
use super::records::{Damaged, Records};
use super::refusal::Refusal;
use super::tests::pentanomial;

const MAX_SUBMISSIONS: usize = 100;

pub(crate) struct Candidates {
    pub(crate) history: History,
    pub(crate) schedule: Schedule,
    pub(crate) trainer: Trainer,
    at_gates: Option<Candidate>,
    /// Nets from elsewhere, which wait for the gates.
    submissions: Vec<Candidate>,
    /// Each learner's last checkpoint.
    checkpoints: BTreeMap<String, String>,
}

#[derive(Clone, Default)]
pub(crate) struct Candidate {
    pub(crate) net: Net,
    pub(crate) training: Option<TrainingReport>,
    /// Its name, if it was submitted.
    pub(crate) submitted: Option<String>,
    /// Its result in selection, once it has won that, and the workers that played it.
    pub(crate) selection: Option<Pentanomial>,
    pub(crate) workers: BTreeSet<WorkerId>,
}

/// What has been heard from trainers since the coordinator started.
#[derive(Default)]
pub(crate) struct Trainer {
    /// When one last asked for a job.
    pub(crate) last_heard: Duration,
    pub(crate) progress: Option<TrainingProgress>,
}

/// A submitted net's place in the queue, from 0.
pub(super) enum Place {
    New(usize),
    Known(usize),
}

impl Candidates {
    pub(super) fn restore(run: &StoredRun, records: &impl Records) -> Result<Self, Damaged> {
        Ok(Self {
            history: History::restore(run, records)?,
            schedule: run.schedule.clone().unwrap_or_default().into(),
            trainer: Trainer::default(),
            at_gates: run.candidate.clone().map(Candidate::from),
            submissions: run.submissions.iter().cloned().map(Candidate::from).collect(),
            checkpoints: run.checkpoints.clone(),
        })
    }

    pub(super) fn save(&self, run: &mut StoredRun) {
        self.history.save(run);
        run.schedule = Some(self.schedule.stored());
        run.candidate = self.at_gates.as_ref().map(StoredCandidate::from);
        run.submissions = self.submissions.iter().map(StoredCandidate::from).collect();
        run.checkpoints.clone_from(&self.checkpoints);
    }

    pub(crate) fn champion(&self) -> &Net {
        self.history.champion()
    }

    pub(crate) fn at_gates(&self) -> Option<&Candidate> {
        self.at_gates.as_ref()
    }

    pub(crate) fn submissions(&self) -> &[Candidate] {
        &self.submissions
    }

    /// Makes `candidate` the next generation, at the first gate, and gives its net.
    pub(super) fn enter(&mut self, candidate: Candidate) -> Net {
        let net = Net { generation: self.history.next_number(), ..candidate.net };
        self.at_gates = Some(Candidate {
            net: net.clone(),
            selection: None,
            workers: BTreeSet::new(),
            ..candidate
        });
        net
    }

    pub(super) fn pass_selection(&mut self, result: Pentanomial, workers: BTreeSet<WorkerId>) {
        let candidate = self.at_gates.get_or_insert_default();
        candidate.selection = Some(result);
        candidate.workers = workers;
    }

    pub(super) fn leave_gates(&mut self) -> Candidate {
        self.at_gates.take().unwrap_or_default()
    }

    /// Queues `net`, unless it waits already.
    pub(super) fn submit(&mut self, net: Net, name: &str) -> Result<Place, Refusal> {
        if let Some(place) = self.submissions.iter().position(|other| other.net.id == net.id) {
            return Ok(Place::Known(place));
        }
        let place = self.submissions.len();
        if place == MAX_SUBMISSIONS {
            return Err(Refusal::TooManySubmissions(MAX_SUBMISSIONS));
        }
        let submitted = Some(name.to_owned());
        self.submissions.push(Candidate { net, submitted, ..Candidate::default() });
        Ok(Place::New(place))
    }

    pub(super) fn next_submission(&mut self) -> Option<Candidate> {
        (!self.submissions.is_empty()).then(|| self.submissions.remove(0))
    }

    pub(super) fn checkpoint(&self, learner: &str) -> Option<&String> {
        self.checkpoints.get(learner)
    }

    pub(super) fn keep_checkpoint(&mut self, learner: String, file: String) {
        self.checkpoints.insert(learner, file);
    }

    /// Those learners then go on from the champion.
    pub(super) fn drop_checkpoints(&mut self, of_learner: impl Fn(&str) -> bool) {
        self.checkpoints.retain(|learner, _| !of_learner(learner));
    }
}

impl From<StoredCandidate> for Candidate {
    fn from(stored: StoredCandidate) -> Self {
        Self {
            net: stored.net.unwrap_or_default().into(),
            training: stored.training,
            submitted: stored.submitted,
            selection: pentanomial(&stored.selection),
            workers: stored.players.into_iter().map(WorkerId).collect(),
        }
    }
}

impl From<&Candidate> for StoredCandidate {
    fn from(candidate: &Candidate) -> Self {
        Self {
            net: Some((&candidate.net).into()),
            training: candidate.training.clone(),
            submitted: candidate.submitted.clone(),
            selection: candidate.selection.map_or(Vec::new(), |result| result.0.to_vec()),
            players: candidate.workers.iter().map(|worker| worker.0).collect(),
        }
    }
}
