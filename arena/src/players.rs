//! Whatever can choose a move.

use pawl_alphabeta::{Engine, Limits, Net, Simd};
use pawl_games::chess::Chess;
use pawl_games::{Game, Rng};

/// A move, and what its player thinks of the position.
#[derive(Debug, Clone, Copy)]
pub struct Choice<M> {
    /// A legal move.
    pub mv: M,
    /// The score in centipawns for the player, if it can judge.
    pub score: Option<i16>,
    /// Whether the player has searched to the end of the game, so that the score is no estimate.
    pub proven: bool,
}

/// One side of a game.
pub trait Player<G: Game> {
    /// What records call this player.
    fn name(&self) -> &str;

    /// Forgets all earlier games.
    fn new_game(&mut self);

    /// Chooses a move in a game that has not ended.
    fn choose(&mut self, game: &G) -> Choice<G::Move>;
}

/// Pawl's alpha-beta engine.
pub struct EnginePlayer {
    name: String,
    engine: Engine,
    limits: Limits,
    can_judge: bool,
}

impl EnginePlayer {
    /// Plays with `net` and a table of `table_bytes`, searching each move within `limits`.
    pub fn new(name: String, net: &Net, table_bytes: usize, limits: Limits) -> Self {
        let engine = Engine::new(net, table_bytes, Simd::best());
        Self { name, engine, limits, can_judge: !net.is_blank() }
    }
}

impl Player<Chess> for EnginePlayer {
    fn name(&self) -> &str {
        &self.name
    }

    fn new_game(&mut self) {
        self.engine.new_game();
    }

    fn choose(&mut self, game: &Chess) -> Choice<<Chess as Game>::Move> {
        let finding = self.engine.search(game, &self.limits).expect("the game has not ended");
        let proven = finding.score.is_decisive();
        let score = (self.can_judge || proven).then(|| finding.score.to_i16());
        Choice { mv: finding.best_move(), score, proven }
    }
}

/// Plays any legal move. The same game always gets the same one.
#[derive(Default)]
pub struct RandomPlayer {
    moves_made: u64,
}

impl<G: Game> Player<G> for RandomPlayer {
    fn name(&self) -> &str {
        "random"
    }

    fn new_game(&mut self) {
        self.moves_made = 0;
    }

    fn choose(&mut self, game: &G) -> Choice<G::Move> {
        self.moves_made += 1;
        let mut rng = Rng::new(Rng::mix([game.key(), self.moves_made]));
        let mv = rng.choose(&game.legal_moves()).expect("the game has not ended");
        Choice { mv, score: None, proven: false }
    }
}
