//! Why the club refuses, or fails.

use std::fmt::Display;
use std::io;

/// An error of the club. Its message is written for the user.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request is invalid.
    #[error("{0}")]
    Invalid(String),
    /// The request is valid, but conflicts with the current state.
    #[error("{0}")]
    Conflict(String),
    /// What the request names does not exist.
    #[error("there is no such {0}")]
    NotFound(&'static str),
    /// The store cannot be read or written.
    #[error("{0}")]
    Store(String),
}

impl Error {
    pub(crate) fn invalid(why: impl ToString) -> Self {
        Self::Invalid(why.to_string())
    }

    pub(crate) fn illegal_move(text: &str) -> Self {
        Self::Invalid(format!("{:.20} is not a legal move", text.escape_debug().to_string()))
    }

    pub(crate) fn store(cause: impl Display) -> Self {
        Self::Store(cause.to_string())
    }

    pub(crate) fn conflict(why: &str) -> Self {
        Self::Conflict(why.to_owned())
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// `text` without the blanks around it, if it has at most `most` characters.
pub(crate) fn bounded<'t>(what: &str, text: &'t str, most: usize) -> Result<&'t str> {
    match text.trim() {
        text if text.chars().nth(most).is_none() => Ok(text),
        _ => Err(Error::Invalid(format!("{what} has at most {most} characters"))),
    }
}

#[doc(hidden)]
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::store(error)
    }
}

#[doc(hidden)]
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::store(error)
    }
}
