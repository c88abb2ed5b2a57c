//! What every learner starts from, and what it gives back.

use pawl_alphabeta::{Net, NetError};
use pawl_games::Rng;
use pawl_proto::v1::Checkpoint;

use crate::monitor::Monitor;
use crate::replay::Positions;
use crate::{Device, nnue, texel};

pub(crate) struct Lesson {
    /// The replay buffer, oldest first.
    pub(crate) positions: Positions,
    pub(crate) champion: Net,
    /// Where this learner last stopped, whether or not that candidate was promoted.
    pub(crate) checkpoint: Option<Checkpoint>,
    pub(crate) rng: Rng,
    /// It also collects the epochs' losses.
    pub(crate) monitor: Monitor,
    pub(crate) device: Device,
}

pub(crate) struct Learnt {
    pub(crate) net: Net,
    pub(crate) checkpoint: Checkpoint,
    pub(crate) train_positions: usize,
    pub(crate) holdout_positions: usize,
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
    #[error("the buffer has no positions to train on")]
    NoPositions,
    #[error("training diverged; lower the learning rate")]
    Diverged,
    #[error(transparent)]
    Net(#[from] NetError),
}

impl Lesson {
    /// Trains on the threads of the rayon pool that this is called in.
    pub(crate) fn learn(self, learner: &str, recipe: &str) -> Result<Learnt, Failure> {
        match learner {
            texel::NAME => texel::learn(self, &serde_json::from_str(recipe)?),
            nnue::NAME => nnue::learn(self, &serde_json::from_str(recipe)?),
            _ => Err(Failure::Learner(learner.to_owned())),
        }
    }
}
