//! How a game ends.

use std::fmt;

use crate::Side;

/// Who won.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// The game was drawn.
    Draw,
    /// The game is from a file that does not say.
    Unknown,
}

impl Outcome {
    /// The outcome in which `side` scored `half_points`.
    pub(crate) fn of(side: Side, half_points: u8) -> Option<Self> {
        [Self::Win(!side), Self::Draw, Self::Win(side)].get(usize::from(half_points)).copied()
    }

    /// What `side` scored: 2 for a win, 1 for a draw, 0 for a loss.
    pub fn half_points(self, side: Side) -> Option<u8> {
        match self {
            Self::Win(winner) => Some(if winner == side { 2 } else { 0 }),
            Self::Draw => Some(1),
            Self::Unknown => None,
        }
    }
}

/// As people write it: `1-0`, `0-1`, `½-½` or `*`.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Win(Side::First) => "1-0",
            Self::Win(Side::Second) => "0-1",
            Self::Draw => "½-½",
            Self::Unknown => "*",
        })
    }
}

/// Why a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The side to move is mated.
    Checkmate,
    /// The side to move has no move and is not in check.
    Stalemate,
    /// The same position stood three times.
    Repetition,
    /// Fifty moves passed without a capture or, in chess, a pawn move.
    FiftyMoves,
    /// Neither side can mate.
    InsufficientMaterial,
    /// The kings faced each other, and the side to move accepted that.
    Bikjang,
    /// Both sides passed.
    Passes,
    /// The loser repeated a position by checking with every move.
    PerpetualCheck,
    /// The game reached the length at which it is stopped.
    MoveLimit,
    /// Both players' scores agreed on the result.
    Adjudication,
    /// The loser's clock ran out.
    OutOfTime,
    /// The loser tried an illegal move.
    IllegalMove,
    /// The loser crashed, or stopped answering.
    Abandonment,
    /// The players resigned or agreed, or the game's file gives no reason.
    Declared,
    /// The game's file gives no result.
    Unfinished,
}

impl Ending {
    /// What people call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "repetition",
            Self::FiftyMoves => "fifty moves",
            Self::InsufficientMaterial => "insufficient material",
            Self::Bikjang => "bikjang",
            Self::Passes => "two passes",
            Self::PerpetualCheck => "perpetual check",
            Self::MoveLimit => "move limit",
            Self::Adjudication => "adjudication",
            Self::OutOfTime => "out of time",
            Self::IllegalMove => "illegal move",
            Self::Abandonment => "abandonment",
            Self::Declared => "resignation or agreement",
            Self::Unfinished => "no result",
        }
    }

    /// Whether the game was lost off the board.
    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::OutOfTime | Self::IllegalMove | Self::Abandonment)
    }
}

/// The result of a game, and why it ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameResult {
    /// Who won.
    pub outcome: Outcome,
    /// Why it ended.
    pub ending: Ending,
}

impl GameResult {
    /// A draw for the given reason.
    pub(crate) fn draw(ending: Ending) -> Self {
        Self { outcome: Outcome::Draw, ending }
    }
}
