//! What can be wrong with a record or its opening.

/// Why a record is not a game that was really played.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum RecordError {
    #[error("its start position is unreadable: {0}")]
    Start(String),
    #[error("ply {ply} is illegal")]
    IllegalMove { ply: usize },
    #[error("ply {ply} was played after the game had ended")]
    PlayedOn { ply: usize },
    #[error("ply {ply} is marked quiet and is not")]
    NotQuiet { ply: usize },
    #[error("its policies do not fit its moves")]
    Policies,
    #[error("its result does not follow from its moves")]
    WrongConclusion,
}
