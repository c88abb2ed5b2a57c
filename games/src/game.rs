//! What every two-player game offers.

use crate::{GameResult, Outcome, Rng, Side};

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

    /// The game result, if the rules end the game here.
    fn conclusion(&self) -> Option<GameResult>;

    /// The outcome if the game is stopped here for its length.
    fn outcome_at_limit(&self) -> Outcome {
        Outcome::Draw
    }

    /// Whether `side` could still win. If not, its opponent draws by running out of time.
    #[doc(hidden)]
    fn can_win(&self, _side: Side) -> bool {
        true
    }

    /// The board, if this is a game of chess.
    #[doc(hidden)]
    fn chess_board(&self) -> Option<&cozy_chess::Board> {
        None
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
