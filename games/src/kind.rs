//! A game chosen at run time, for code that never looks at a board.

use std::fmt;
use std::str::FromStr;

use crate::chess::Chess;
use crate::janggi::Janggi;
use crate::{Adjudication, Book, Opening, Purpose, Record, RecordError};

/// The games that Pawl knows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum GameKind {
    /// Chess.
    #[default]
    Chess,
    /// Korean chess.
    Janggi,
}

impl GameKind {
    /// [`Book::opening`] for this game.
    pub fn opening(
        self,
        book: &Book,
        purpose: Purpose,
        place: Option<usize>,
        seed: u64,
    ) -> Opening {
        match self {
            Self::Chess => book.opening::<Chess>(purpose, place, seed),
            Self::Janggi => book.opening::<Janggi>(purpose, place, seed),
        }
    }

    /// Checks that every move of a game from elsewhere is legal.
    pub fn replay(self, record: &Record) -> Result<(), RecordError> {
        match self {
            Self::Chess => record.replay::<Chess>(|_, _, _| ()).map(drop),
            Self::Janggi => record.replay::<Janggi>(|_, _, _| ()).map(drop),
        }
    }

    /// [`Record::verify`] for this game.
    pub fn verify(self, record: &Record, adjudication: &Adjudication) -> Result<(), RecordError> {
        match self {
            Self::Chess => record.verify::<Chess>(adjudication),
            Self::Janggi => record.verify::<Janggi>(adjudication),
        }
    }
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chess => f.write_str("chess"),
            Self::Janggi => f.write_str("janggi"),
        }
    }
}

/// A name that is not one of [`GameKind`]'s.
#[derive(Debug, thiserror::Error)]
#[error("this version of Pawl does not know the game {0:?}; it knows chess and janggi")]
pub struct UnknownGame(String);

impl FromStr for GameKind {
    type Err = UnknownGame;

    fn from_str(name: &str) -> Result<Self, UnknownGame> {
        match name.trim().to_ascii_lowercase().as_str() {
            "chess" => Ok(Self::Chess),
            "janggi" => Ok(Self::Janggi),
            _ => Err(UnknownGame(name.to_owned())),
        }
    }
}
