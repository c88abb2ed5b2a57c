//! Why a training gives no candidate.

use pawl_alphabeta::NetError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("training was cancelled")]
    Cancelled,
    #[error("this trainer has no learner {0:?}")]
    Learner(String),
    #[error("its recipe is unreadable: {0}")]
    Recipe(#[from] serde_json::Error),
    #[error("there are no positions with a score or a result to train on")]
    NoPositions,
    #[error("{0}")]
    Files(String),
    #[error("the trainer {name} gave no net: {why}")]
    Outside { name: String, why: String },
    #[error("training diverged; lower the learning rate")]
    Diverged,
    #[error(transparent)]
    Net(#[from] NetError),
    #[error(transparent)]
    Network(#[from] pawl_mcts::net::NetError),
}
