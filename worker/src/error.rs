//! Why a job cannot be done.

use pawl_arena::{Abandoned, AnyNetError, TimeControlError};
use pawl_games::UnknownGame;
use pawl_proto::{LinkError, MalformedRecord};

use crate::engines::EnginesError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum JobError {
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error(transparent)]
    Game(#[from] UnknownGame),
    #[error("a net is unusable: {0}")]
    Net(#[from] AnyNetError),
    #[error("a player has neither a net nor an engine")]
    NoNet,
    #[error("an opening or a game is unusable: {0}")]
    Record(#[from] MalformedRecord),
    #[error("its batch is unreadable: {0}")]
    Batch(#[from] prost::DecodeError),
    #[error("its time control is unreadable: {0}")]
    Clock(#[from] TimeControlError),
    #[error(transparent)]
    Player(#[from] pawl_arena::PlayerError),
    #[error(transparent)]
    Engines(#[from] EnginesError),
    #[error(transparent)]
    Abandoned(#[from] Abandoned),
    #[error("{player}: {cause}")]
    Build { player: String, cause: pawl_arena::BuildError },
    #[error("this machine has no Syzygy tables")]
    NoTablebases,
}

/// Whether `error` ends the worker, and not just the job whose request it answers.
pub(crate) fn is_fatal(error: &LinkError) -> bool {
    !matches!(error, LinkError::Refused(_))
}
