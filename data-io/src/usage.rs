//! The error that sets a user's mistake apart from a failure.

/// A mistake in what the user asked for, which the parser of flags could not see. A command that
/// ends with one has the exit code 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);
