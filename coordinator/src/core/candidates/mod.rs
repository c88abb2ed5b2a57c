//! The run's nets: the candidates at the gates, the nets that wait for them, the training that makes
//! more, and the history of all that are decided.

mod history;
mod schedule;
mod trainers;

use std::collections::{BTreeMap, BTreeSet};

use pawl_proto::ids::WorkerId;
use pawl_proto::v1::{StoredCandidate, StoredRun, TrainingReport};
use pawl_rating::Pentanomial;

pub(crate) use self::history::{History, is_in_doubt};
pub(crate) use self::schedule::{Due, Schedule};
pub(crate) use self::trainers::{Lack, Trainer, Trainers};
use super::games::Net;
use super::records::{Damaged, Records};
use super::refusal::Refusal;
use super::tests::pentanomial;

const MAX_SUBMISSIONS: usize = 100;

pub(crate) struct Candidates {
    pub(crate) history: History,
    pub(crate) schedule: Schedule,
    pub(crate) trainers: Trainers,
    /// They have the numbers that follow the history's, and get their verdicts in that order.
    at_gates: Vec<Candidate>,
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
    /// The setting in which its recipe differs from the run's, or nothing.
    pub(crate) variant: String,
    /// Its checkpoint, if training goes on from that only once it is promoted.
    pub(crate) checkpoint: Option<String>,
    /// Why it is unusable, if it is. It then plays no gate, and only waits for its turn.
    pub(crate) fault: Option<String>,
    /// The number of the next batch when it reached the gates.
    pub(crate) first_batch: Option<u64>,
}

/// A submitted net's place in the queue, from 0.
pub(super) enum Place {
    New(usize),
    Known(usize),
}

impl Candidates {
    pub(super) fn restore(run: &StoredRun, records: &impl Records) -> Result<Self, Damaged> {
        let at_gates = run.candidate.iter().chain(&run.later_candidates);
        Ok(Self {
            history: History::restore(run, records)?,
            schedule: run.schedule.clone().unwrap_or_default().into(),
            trainers: Trainers::default(),
            at_gates: at_gates.cloned().map(Candidate::from).collect(),
            submissions: run.submissions.iter().cloned().map(Candidate::from).collect(),
            checkpoints: run.checkpoints.clone(),
        })
    }

    pub(super) fn save(&self, run: &mut StoredRun) {
        self.history.save(run);
        run.schedule = Some(self.schedule.stored());
        let mut at_gates = self.at_gates.iter().map(StoredCandidate::from);
        run.candidate = at_gates.next();
        run.later_candidates = at_gates.collect();
        run.submissions = self.submissions.iter().map(StoredCandidate::from).collect();
        run.checkpoints.clone_from(&self.checkpoints);
    }

    pub(crate) fn champion(&self) -> &Net {
        self.history.champion()
    }

    /// Oldest first.
    pub(crate) fn at_gates(&self) -> &[Candidate] {
        &self.at_gates
    }

    pub(crate) fn get(&self, generation: u32) -> Option<&Candidate> {
        self.at_gates.iter().find(|candidate| candidate.net.generation == generation)
    }

    /// The number that the next candidate to reach the gates gets.
    pub(crate) fn next_number(&self) -> u32 {
        self.history.next_number() + self.at_gates.len() as u32
    }

    pub(crate) fn submissions(&self) -> &[Candidate] {
        &self.submissions
    }

    /// Gives `candidate` the next number, and returns its net.
    pub(super) fn enter(&mut self, candidate: Candidate) -> Net {
        let net = Net { generation: self.next_number(), ..candidate.net };
        self.at_gates.push(Candidate { net: net.clone(), ..candidate });
        net
    }

    /// Notes the `result` with which a candidate has won selection, or without one that it has not.
    pub(super) fn note_selection(
        &mut self,
        generation: u32,
        result: Option<Pentanomial>,
        workers: BTreeSet<WorkerId>,
    ) {
        if let Some(candidate) = self.get_mut(generation) {
            candidate.selection = result;
            candidate.workers = workers;
        }
    }

    pub(super) fn note_fault(&mut self, generation: u32, fault: &str) {
        self.note_selection(generation, None, BTreeSet::new());
        if let Some(candidate) = self.get_mut(generation) {
            candidate.fault = Some(fault.to_owned());
        }
    }

    /// Takes out the oldest, whose verdict is due.
    pub(super) fn leave_gates(&mut self) -> Option<Candidate> {
        (!self.at_gates.is_empty()).then(|| self.at_gates.remove(0))
    }

    fn get_mut(&mut self, generation: u32) -> Option<&mut Candidate> {
        self.at_gates.iter_mut().find(|candidate| candidate.net.generation == generation)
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
            variant: stored.variant,
            checkpoint: stored.checkpoint,
            fault: stored.fault,
            first_batch: stored.first_batch,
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
            variant: candidate.variant.clone(),
            checkpoint: candidate.checkpoint.clone(),
            fault: candidate.fault.clone(),
            first_batch: candidate.first_batch,
        }
    }
}
