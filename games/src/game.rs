//! What every two-player game offers, and how one ends.

use std::fmt;
use std::ops::Not;

use crate::Rng;

/// A player, by who moves first from the usual start: `First` is White in chess.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// White in chess, and Cho in Janggi.
    First,
    /// Black in chess, and Han in Janggi.
    Second,
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// Who won.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// This side did.
    Win(Side),
    /// Nobody did.
    Draw,
    /// The game is from a file that does not say.
    Unknown,
}

impl Outcome {
    /// The outcome in which `side` scored `half_points`.
    pub fn of(side: Side, half_points: u8) -> Option<Self> {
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

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Conclusion {
    /// Who won.
    pub outcome: Outcome,
    /// Why it ended.
    pub ending: Ending,
}

impl Conclusion {
    /// A draw for the given reason.
    pub fn draw(ending: Ending) -> Self {
        Self { outcome: Outcome::Draw, ending }
    }
}

/// A move as records store it. Each game defines its own encoding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MoveCode(pub u16);

/// A game in progress: a position, with as much history as the rules need.
pub trait Game: Clone + Default {
    /// A move.
    type Move: Copy;
    /// Why a position could not be read.
    type NotationError: std::error::Error;

    /// A game that starts from a position in the game's notation. `Default` is the usual start.
    fn from_notation(position: &str) -> Result<Self, Self::NotationError>;

    /// One of the positions that games start from, in that notation; empty for the usual one.
    fn random_start(_rng: &mut Rng) -> String {
        String::new()
    }

    /// Whose turn it is.
    fn side_to_move(&self) -> Side;

    /// Every legal move, in an order that depends on the position alone.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// Plays a legal move.
    fn play(&mut self, mv: Self::Move);

    /// The game after a legal move.
    fn after(&self, mv: Self::Move) -> Self {
        let mut after = self.clone();
        after.play(mv);
        after
    }

    /// How the rules end the game here, if they do.
    fn conclusion(&self) -> Option<Conclusion>;

    /// The outcome if the game is stopped here for its length.
    fn outcome_at_limit(&self) -> Outcome {
        Outcome::Draw
    }

    /// The code under which records store `mv`.
    fn encode(mv: Self::Move) -> MoveCode;

    /// The move that `code` stands for, if it is legal here.
    fn decode(&self, code: MoveCode) -> Option<Self::Move>;

    /// The same for a game from elsewhere, which may have been played under another rule set.
    fn decode_recorded(&self, code: MoveCode) -> Option<Self::Move> {
        self.decode(code)
    }

    /// A hash of the position, equal for positions that the rules count as the same.
    fn key(&self) -> u64;

    /// Whether the game's nets can learn from this position, given that `best` is its best move.
    fn is_quiet(&self, best: Self::Move) -> bool;

    /// Whether neither side is plainly ahead, so that a match learns something from playing on.
    fn is_level(&self) -> bool;
}
