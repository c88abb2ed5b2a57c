//! The players of Janggi.

use std::time::Duration;

use pawl_alphabeta::Clock;
use pawl_games::janggi::{Janggi, Move};
use pawl_games::{Game, Policy, Rng};
use pawl_mcts::net::{Inference, Network};
use pawl_mcts::{Budget, Search, Simd, centipawns, minimax};

use crate::players::{Choice, Forfeit, Player, Turn};

/// A record keeps the shares of this many moves at most.
const POLICY_MOVES: usize = 16;
/// On a clock, a move gets this part of what is left, and most of the increment.
const MOVES_AHEAD: u32 = 30;

/// A policy and value net, with tree search or without.
pub struct TreePlayer {
    name: String,
    search: Search<Janggi, Inference>,
    budget: Budget,
    explores: bool,
    /// How many of the game's plies the tree has been advanced by.
    followed: usize,
    policy: Policy,
}

impl TreePlayer {
    /// It spends `budget` on each move. In a game on a clock, a time is replaced by what that affords.
    pub fn new(name: String, network: &Network, budget: Budget) -> Self {
        let search = Search::new(network.inference(Simd::best()));
        Self { name, search, budget, explores: false, followed: 0, policy: Policy::new() }
    }

    /// Whether it has noise at the root, as self-play needs.
    pub fn exploring(self, explores: bool) -> Self {
        Self { explores, ..self }
    }

    fn budget(&self, turn: &Turn<Janggi>) -> Budget {
        let (Budget::Time(_), Some(clocks)) = (self.budget, turn.clocks) else {
            return self.budget;
        };
        let side = turn.game.side_to_move();
        Budget::Time(move_time(clocks.of_engine(side)))
    }
}

/// The time that `clock` affords for a move.
pub(crate) fn move_time(clock: Clock) -> Duration {
    let left = clock.left.saturating_sub(clock.overhead);
    let moves = clock.moves_to_go.unwrap_or(MOVES_AHEAD).saturating_add(1);
    (left / moves + clock.increment * 3 / 4).min(left / 2)
}

impl Player<Janggi> for TreePlayer {
    fn name(&self) -> &str {
        &self.name
    }

    fn new_game(&mut self, _: &Janggi) -> Result<(), Forfeit> {
        self.search.forget();
        self.followed = 0;
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<Janggi>) -> Result<Choice<Move>, Forfeit> {
        turn.plies[self.followed..].iter().for_each(|ply| self.search.advance(ply.mv));
        self.followed = turn.plies.len();
        let budget = self.budget(turn);
        let noise = self.explores.then(|| turn.seed());
        let mut found = self.search.run(turn.game, budget, noise).expect("the game has not ended");
        found.policy.sort_by(|a, b| b.1.total_cmp(&a.1));
        let shares = found.policy.into_iter().take(POLICY_MOVES);
        let shares =
            shares.map(|(mv, share)| (Janggi::encode(mv), (1000.0 * share).round() as u16));
        self.policy = shares.filter(|&(_, share)| share > 0).collect();
        Ok(Choice { mv: found.best, score: Some(centipawns(found.value)), proven: false })
    }

    fn policy(&self) -> Policy {
        self.policy.clone()
    }
}

/// Searches every line to a fixed depth, and counts material.
pub struct MinimaxPlayer {
    name: String,
    depth: u32,
}

impl MinimaxPlayer {
    /// A deeper search would take minutes a move.
    pub const MAX_DEPTH: u32 = 6;

    /// It looks `depth` plies ahead.
    pub fn new(depth: u32) -> Self {
        Self { name: format!("minimax:{depth}"), depth }
    }
}

impl Player<Janggi> for MinimaxPlayer {
    fn name(&self) -> &str {
        &self.name
    }

    fn new_game(&mut self, _: &Janggi) -> Result<(), Forfeit> {
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<Janggi>) -> Result<Choice<Move>, Forfeit> {
        let mv = minimax(turn.game, self.depth, &Janggi::material_lead, &mut Rng::new(turn.seed()));
        Ok(Choice { mv: mv.expect("the game has not ended"), score: None, proven: false })
    }
}
