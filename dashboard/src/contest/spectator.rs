//! Watching a game while it is played.

use std::sync::{Arc, Mutex};

use pawl_arena::{Choice, Forfeit, Player, Turn};
use pawl_games::{Opening, Ply};

use crate::lock;
use crate::problem::Problem;
use crate::replay::{Replay, Shown};

/// The game that one thread is playing.
#[derive(Clone, Default)]
pub(super) struct Board(Arc<Mutex<Option<Seen>>>);

type Describe = fn(&[String; 2], &Opening, &[Ply]) -> Result<Replay, Problem>;

struct Seen {
    players: [String; 2],
    opening: Opening,
    plies: Vec<Ply>,
    describe: Describe,
}

/// A player that shows its games on a board.
struct Watched<P> {
    player: P,
    opponent: String,
    board: Board,
}

impl Board {
    pub(super) fn replay(&self) -> Option<Replay> {
        let seen = lock(&self.0);
        let Seen { players, opening, plies, describe } = seen.as_ref()?;
        describe(players, opening, plies).ok()
    }

    pub(super) fn watch<G: Shown>(
        &self,
        player: impl Player<G> + 'static,
        opponent: &str,
    ) -> Box<dyn Player<G>> {
        Box::new(Watched { player, opponent: opponent.to_owned(), board: self.clone() })
    }
}

impl<G: Shown, P: Player<G>> Player<G> for Watched<P> {
    fn name(&self) -> &str {
        self.player.name()
    }

    fn new_game(&mut self, start: &G) -> Result<(), Forfeit> {
        self.player.new_game(start)
    }

    fn choose(&mut self, turn: &Turn<G>) -> Result<Choice<G::Move>, Forfeit> {
        let mut players = [self.player.name().to_owned(), self.opponent.clone()];
        players.rotate_left(turn.game.side_to_move() as usize);
        let opening = turn.opening.clone();
        let plies = turn.plies.to_vec();
        *lock(&self.board.0) =
            Some(Seen { players, opening, plies, describe: Replay::so_far::<G> });
        let choice = self.player.choose(turn)?;
        let ply = Ply { mv: G::encode(choice.mv), mover_score: choice.score, quiet: false };
        lock(&self.board.0).iter_mut().for_each(|seen| seen.plies.push(ply));
        Ok(choice)
    }
}
