//! What a reader reports for the parts of a file that it cannot use.

use std::io;

use crate::Entry;

/// No longer game is read.
pub const MAX_PLIES: usize = 10_000;

/// A game or a position that could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {reason}")]
#[non_exhaustive]
pub struct Skipped {
    /// The line's number, from 1. In a binary file it is the number of the game or the position.
    pub line: u64,
    /// Why it was skipped, in words for the user.
    pub reason: String,
}

impl Skipped {
    /// The report of an error after which nothing more can be read.
    pub(super) fn cut_short(line: u64, error: &io::Error) -> Self {
        Self { line, reason: format!("the rest of the file is unreadable: {error}") }
    }
}

/// The next entry of a file, or why it was skipped.
pub(super) type Found = Result<Entry, Skipped>;
