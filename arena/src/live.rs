//! Watching a game while it is played.

use std::sync::Arc;

use parking_lot::Mutex;
use pawl_games::{Game, GameKind, Opening, Ply, Policy};

use crate::players::{Choice, Forfeit, Player, Turn};

/// A game as far as it has been played.
#[derive(Clone)]
pub struct LiveGame {
    /// Which game it is.
    pub game: GameKind,
    /// The players' names, by side.
    pub players: [String; 2],
    /// How it began.
    pub opening: Opening,
    /// What has been played since.
    pub plies: Vec<Ply>,
}

/// Shows the game that one thread is playing. Clones show the same.
#[derive(Clone, Default)]
pub(crate) struct Board(Arc<Mutex<Option<LiveGame>>>);

impl Board {
    pub(crate) fn game(&self) -> Option<LiveGame> {
        self.0.lock().clone()
    }
}

/// A player under the name that its test gives it, whose games may be shown on a board.
pub(crate) struct Entrant<G> {
    pub(crate) player: Box<dyn Player<G>>,
    pub(crate) game: GameKind,
    pub(crate) name: String,
    pub(crate) opponent: String,
    pub(crate) board: Option<Board>,
}

impl<G: Game> Player<G> for Entrant<G> {
    fn name(&self) -> &str {
        &self.name
    }

    fn new_game(&mut self, start: &G) -> Result<(), Forfeit> {
        self.player.new_game(start)
    }

    fn choose(&mut self, turn: &Turn<G>) -> Result<Choice<G::Move>, Forfeit> {
        let Some(Board(shown)) = &self.board else { return self.player.choose(turn) };
        let mut players = [self.name.clone(), self.opponent.clone()];
        players.rotate_left(turn.game.side_to_move() as usize);
        let opening = turn.opening.clone();
        let plies = turn.plies.to_vec();
        *shown.lock() = Some(LiveGame { game: self.game, players, opening, plies });
        let choice = self.player.choose(turn)?;
        let ply = Ply { mv: G::encode(choice.mv), mover_score: choice.score, quiet: false };
        shown.lock().iter_mut().for_each(|game| game.plies.push(ply));
        Ok(choice)
    }

    fn policy(&self) -> Policy {
        self.player.policy()
    }
}
