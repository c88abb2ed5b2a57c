//! The formats that games and positions are written in, and choosing one for a file.

use std::path::Path;

use clap::ValueEnum;
use pawl_games::GameKind;

use crate::names::{check_name, inner_extension};
use crate::usage::UsageError;

/// A format of files of games or positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum DataFormat {
    /// Games, with the scores in comments
    Pgn,
    /// Games in viriformat
    Viri,
    /// Records of Janggi, in CP949
    Gib,
    /// Games or positions in Stockfish's binpack
    Binpack,
    /// Positions as FEN | score | result, both for White
    Text,
    /// Positions in bulletformat
    Bullet,
    /// Positions in marlinformat
    Marlin,
    /// Positions or games in Stockfish's .plain
    Plain,
    /// Positions as fen,score,result, both for White
    Csv,
    /// Positions in EPD, with ce and c9
    Epd,
}

/// What a file is a list of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Content {
    Games,
    Positions,
}

impl DataFormat {
    /// The `given` format, or else the one for the name of `path`, or else the usual one for `content`.
    /// It must be able to hold that of `game`, and the name must not mean another.
    pub fn choose(
        given: Option<Self>,
        path: &Path,
        game: GameKind,
        content: Content,
    ) -> Result<Self, UsageError> {
        let usual = match (game, content) {
            (GameKind::Janggi, _) => Self::Gib,
            (_, Content::Games) => Self::Pgn,
            (_, Content::Positions) => Self::Text,
        };
        let format = given.or(Self::named_by(path)).unwrap_or(usual);
        if !format.holds(game, content) {
            let fitting = Self::value_variants().iter().filter(|other| other.holds(game, content));
            let fitting: Vec<_> =
                fitting.map(|other| format!(".{}", other.extensions()[0])).collect();
            let name = format.name();
            let content = content.plural();
            return Err(UsageError(match &fitting[..] {
                [] => format!("files of positions are for chess; write the games of {game}"),
                _ => format!("{name} cannot hold {content} of {game}; use {}", fitting.join(", ")),
            }));
        }
        // viridithas calls its files .binpack too.
        if given != Some(Self::Viri) || inner_extension(path) != "binpack" {
            check_name(path, format.name(), format.extensions())?;
        }
        Ok(format)
    }

    /// What a file holds that may hold either: what its format is mostly used for.
    pub fn usual_content(given: Option<Self>, path: &Path, game: GameKind) -> Content {
        match given.or(Self::named_by(path)) {
            Some(Self::Pgn | Self::Viri | Self::Gib | Self::Binpack) => Content::Games,
            None if game == GameKind::Janggi => Content::Games,
            _ => Content::Positions,
        }
    }

    /// The extensions that mean it, the usual one first.
    pub(crate) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Pgn => &["pgn"],
            Self::Viri => &["vf", "viri", "viriformat"],
            Self::Gib => &["gib"],
            Self::Binpack => &["binpack"],
            Self::Text => &["txt"],
            Self::Bullet => &["bin", "data", "bullet"],
            Self::Marlin => &["marlin"],
            Self::Plain => &["plain"],
            Self::Csv => &["csv"],
            Self::Epd => &["epd"],
        }
    }

    /// The format that the name of `path` means. Any text may end in `.txt`.
    pub fn named_by(path: &Path) -> Option<Self> {
        let extension = inner_extension(path);
        let mut formats = Self::value_variants().iter().copied().filter(|&it| it != Self::Text);
        formats.find(|format| format.extensions().contains(&extension.as_str()))
    }

    /// Whether it can hold such `content`.
    fn holds(self, game: GameKind, content: Content) -> bool {
        match self {
            Self::Gib => game == GameKind::Janggi && content == Content::Games,
            _ if game != GameKind::Chess => false,
            Self::Binpack | Self::Plain => true,
            Self::Pgn | Self::Viri => content == Content::Games,
            _ => content == Content::Positions,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Pgn => "PGN",
            Self::Viri => "viriformat",
            Self::Gib => "the .gib format",
            Self::Binpack => "Stockfish's binpack",
            Self::Text => "text",
            Self::Bullet => "bulletformat",
            Self::Marlin => "marlinformat",
            Self::Plain => "Stockfish's .plain",
            Self::Csv => "CSV",
            Self::Epd => "EPD",
        }
    }
}

impl Content {
    /// `games` or `positions`.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Games => "games",
            Self::Positions => "positions",
        }
    }
}
