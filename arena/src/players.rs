//! Whatever can choose a move.

use pawl_games::{Game, Opening, Ply, Policy, Rng};

use crate::clock::Clocks;
use crate::step::BuildError;

/// What a player is told when it must move, in a game that has not ended.
pub struct Turn<'a, G> {
    /// The game as it stands.
    pub game: &'a G,
    /// How it began.
    pub opening: &'a Opening,
    /// What has been played since.
    pub plies: &'a [Ply],
    /// The clocks, if it has any.
    pub clocks: Option<Clocks>,
}

impl<G: Game> Turn<'_, G> {
    /// For a player that needs chance: the same game always gets the same seed.
    pub(crate) fn seed(&self) -> u64 {
        Rng::mix([self.game.key(), self.plies.len() as u64])
    }
}

/// A move, and what its player thinks of the position.
#[derive(Debug, Clone, Copy)]
pub struct Choice<M> {
    /// A legal move.
    pub mv: M,
    /// The score in centipawns for the player, if it has an evaluation.
    pub score: Option<i16>,
    /// Whether the player has searched to the end of the game, so that the score is no estimate.
    pub proven: bool,
}

/// Why a player loses without a move.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum Forfeit {
    #[error("it ran out of time")]
    OutOfTime,
    #[error("it played {0:.20?}, which is illegal")]
    IllegalMove(String),
    #[error("{0}")]
    Abandonment(String),
}

/// One side of a game.
pub trait Player<G: Game>: Send {
    /// What records call this player.
    fn name(&self) -> &str;

    /// Forgets all earlier games. The clocks are not running yet.
    fn new_game(&mut self, start: &G) -> Result<(), Forfeit>;

    /// Chooses a move.
    fn choose(&mut self, turn: &Turn<G>) -> Result<Choice<G::Move>, Forfeit>;

    /// Whether it can start from a position of Chess960.
    #[doc(hidden)]
    fn plays_chess960(&self) -> bool {
        true
    }

    /// Up to `count` openings of its own making, unless `go_on` returns false first.
    #[doc(hidden)]
    fn genfens(
        &self,
        _count: usize,
        _seed: u64,
        _go_on: &dyn Fn() -> bool,
    ) -> Result<Vec<Opening>, BuildError> {
        Err(BuildError::Failed("only an outside engine has genfens".into()))
    }

    /// The policy of its last search, which is empty if the search gives none.
    fn policy(&self) -> Policy {
        Policy::new()
    }
}

/// Plays any legal move. The same game always gets the same one.
pub struct RandomPlayer;

impl<G: Game> Player<G> for RandomPlayer {
    fn name(&self) -> &str {
        "random"
    }

    fn new_game(&mut self, _: &G) -> Result<(), Forfeit> {
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<G>) -> Result<Choice<G::Move>, Forfeit> {
        let mv =
            Rng::new(turn.seed()).choose(&turn.game.legal_moves()).expect("the game has not ended");
        Ok(Choice { mv, score: None, proven: false })
    }
}
