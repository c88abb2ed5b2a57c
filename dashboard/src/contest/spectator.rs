//! Watching a game while it is played.

use std::sync::{Arc, Mutex};

use cozy_chess::Move;
use pawl_arena::{Choice, EnginePlayer, Forfeit, Player, Turn};
use pawl_games::chess::Chess;
use pawl_games::{Game, Opening, Ply};

use super::lock;
use crate::replay::Replay;

/// The game that one thread is playing.
#[derive(Clone, Default)]
pub(super) struct Board(Arc<Mutex<Option<Seen>>>);

struct Seen {
    players: [String; 2],
    opening: Opening,
    plies: Vec<Ply>,
}

/// A player that shows its games on a board.
struct Watched {
    player: EnginePlayer,
    opponent: String,
    board: Board,
}

impl Board {
    pub(super) fn replay(&self) -> Option<Replay> {
        let seen = lock(&self.0);
        let Seen { players, opening, plies } = seen.as_ref()?;
        Replay::so_far(players, opening, plies).ok()
    }

    pub(super) fn watch(&self, player: EnginePlayer, opponent: &str) -> Box<dyn Player<Chess>> {
        Box::new(Watched { player, opponent: opponent.to_owned(), board: self.clone() })
    }
}

impl Player<Chess> for Watched {
    fn name(&self) -> &str {
        self.player.name()
    }

    fn new_game(&mut self, start: &Chess) -> Result<(), Forfeit> {
        self.player.new_game(start)
    }

    fn choose(&mut self, turn: &Turn<Chess>) -> Result<Choice<Move>, Forfeit> {
        let mut players = [self.name().to_owned(), self.opponent.clone()];
        players.rotate_left(turn.game.side_to_move() as usize);
        let (opening, plies) = (turn.opening.clone(), turn.plies.to_vec());
        *lock(&self.board.0) = Some(Seen { players, opening, plies });
        let choice = self.player.choose(turn)?;
        let ply = Ply { mv: Chess::encode(choice.mv), mover_score: choice.score, quiet: false };
        lock(&self.board.0).iter_mut().for_each(|seen| seen.plies.push(ply));
        Ok(choice)
    }
}
