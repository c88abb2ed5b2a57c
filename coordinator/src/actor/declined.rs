//! The error of a command or a query.

use crate::core::Refusal;
use crate::error::Error;

/// Why a command is not carried out.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Declined {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Invalid(String),
    #[error("there is no run {0:.64?} in this folder; `pawl admin runs` lists them")]
    UnknownRun(String),
    /// It ends the coordinator.
    #[error(transparent)]
    Fatal(#[from] Error),
}
