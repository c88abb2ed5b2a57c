//! What a user can say about a file that does not say it itself.

use std::str::FromStr;

use super::pgn::Language;

/// How to read a file. What is left out is found from the file, which is refused if that is ambiguous.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What each column of a table holds, whatever its header says.
    pub columns: Option<Vec<Column>>,
    /// Whose view the scores of a table, or of PGN comments such as `+0.25/12`, take.
    pub scores_for: Option<Perspective>,
    /// Whose view the results of a table take.
    pub results_for: Option<Perspective>,
    /// The numbers that a table has for a loss, a draw and a win.
    pub results: Option<[f32; 3]>,
    /// The score that stands for a pawn, in any format but PGN.
    pub pawn: Option<f32>,
    /// The language of a PGN file's piece letters.
    pub language: Option<Language>,
    /// Whether a table's labels are passed over, as they are in a book.
    pub positions_only: bool,
}

/// What a column of a table holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Column {
    Fen,
    HalfmoveClock,
    MoveNumber,
    Score,
    /// The number of moves to a mate, which is negative for the side that is mated.
    Mate,
    Result,
    Unused,
}

/// Whose view a score or a result takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Perspective {
    White,
    SideToMove,
}

impl ReadOptions {
    /// A file's `score` in centipawns. A mate's stays as it is.
    pub(super) fn centipawns(&self, score: i16) -> i16 {
        match self.pawn {
            Some(pawn) if !crate::Ply::is_mate(score) => {
                clamp_score(f32::from(score) * 100.0 / pawn)
            }
            _ => score,
        }
    }
}

/// The nearest score that can be negated.
pub(super) fn clamp_score(centipawns: f32) -> i16 {
    (centipawns.round() as i16).max(-i16::MAX)
}

impl Perspective {
    /// Such as "for White".
    pub(super) fn phrase(self) -> &'static str {
        match self {
            Self::White => "for White",
            Self::SideToMove => "for the side to move",
        }
    }
}

impl FromStr for Perspective {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "white" => Ok(Self::White),
            "stm" | "mover" | "side-to-move" => Ok(Self::SideToMove),
            _ => Err("expected white, or stm for the side to move"),
        }
    }
}

impl FromStr for Column {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_lowercase().as_str() {
            "fen" => Ok(Self::Fen),
            "halfmove" => Ok(Self::HalfmoveClock),
            "fullmove" => Ok(Self::MoveNumber),
            "score" => Ok(Self::Score),
            "mate" => Ok(Self::Mate),
            "result" => Ok(Self::Result),
            "skip" | "" => Ok(Self::Unused),
            _ => Err("expected fen, score, mate, result, halfmove, fullmove or skip"),
        }
    }
}
