//! Why the club refuses, or fails.

/// Its message is for people.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// What was asked makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// It makes sense, but not as things stand.
    #[error("{0}")]
    Conflict(String),
    /// There is no such thing.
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
