//! What the chess learners start from, and what every learner gives back.

use pawl_alphabeta::{Net, NetError};
use pawl_games::Rng;
use pawl_games::chess::LabelledPosition;
use pawl_proto::v1::{Checkpoint, TrainingReport};

use crate::monitor::Monitor;
use crate::supply::Supply;
use crate::{Device, nnue, texel};

pub(crate) struct Lesson<'s> {
    pub(crate) train: Supply<'s>,
    pub(crate) holdout: Vec<LabelledPosition>,
    /// Whether `train` is the archive, and not the buffer.
    pub(crate) is_rehearsal: bool,
    pub(crate) champion: Net,
    /// What its scores are multiplied by, to be on the scale of the positions' own.
    pub(crate) champion_factor: f32,
    /// Where this learner last stopped, whether or not that candidate was promoted.
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) rng: Rng,
    /// It also collects the epochs' losses.
    pub(crate) monitor: Monitor,
    pub(crate) device: Device,
}

pub(crate) struct Learnt<N = Net> {
    pub(crate) net: N,
    pub(crate) checkpoint: Checkpoint,
    pub(crate) train_positions: usize,
    pub(crate) holdout_positions: usize,
}

impl<N> Learnt<N> {
    pub(crate) fn report(&self, monitor: &Monitor) -> TrainingReport {
        TrainingReport {
            train_positions: self.train_positions as u64,
            holdout_positions: self.holdout_positions as u64,
            epochs: monitor.progress().epochs,
        }
    }
}

/// Why there is no candidate.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("training was called off")]
    CalledOff,
    #[error("this trainer has no learner {0:?}")]
    Learner(String),
    #[error("its recipe is unreadable: {0}")]
    Recipe(#[from] serde_json::Error),
    #[error("there are no positions with a score or a result to train on")]
    NoPositions,
    #[error("{0}")]
    Files(String),
    #[error("training diverged; lower the learning rate")]
    Diverged,
    #[error(transparent)]
    Net(#[from] NetError),
    #[error(transparent)]
    Network(#[from] pawl_mcts::net::NetError),
}

impl Lesson<'_> {
    /// Trains on the threads of the rayon pool that this is called in.
    pub(crate) fn learn(self, learner: &str, recipe: &str) -> Result<Learnt<Vec<u8>>, Failure> {
        let Learnt { net, checkpoint, train_positions, holdout_positions } = match learner {
            texel::NAME => texel::learn(self, &serde_json::from_str(recipe)?)?,
            nnue::NAME => nnue::learn(self, &serde_json::from_str(recipe)?)?,
            _ => return Err(Failure::Learner(learner.to_owned())),
        };
        Ok(Learnt { net: net.to_bytes(), checkpoint, train_positions, holdout_positions })
    }
}
