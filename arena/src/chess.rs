//! Pawl's chess engine as a player.

use pawl_alphabeta::{Engine, Limits, Net, Simd};
use pawl_games::Game;
use pawl_games::chess::Chess;

use crate::players::{Choice, Forfeit, Player, Turn};

const LEAST_TABLE_BYTES: usize = 256 << 10;
/// This is the default of the UCI option `Hash`.
pub(crate) const CLOCK_TABLE_BYTES: usize = 16 << 20;

/// Pawl's alpha-beta engine.
pub struct EnginePlayer {
    name: String,
    engine: Engine,
    limits: Limits,
    has_evaluation: bool,
}

impl EnginePlayer {
    /// Plays with `net` at `soft_nodes` a move, as in a run with the usual settings.
    pub fn at_nodes(name: String, net: &Net, soft_nodes: u64) -> Self {
        const HARD_NODES_FACTOR: u64 = 8;
        const TABLE_BYTES_PER_NODE: u64 = 64;
        let bytes = soft_nodes.saturating_mul(TABLE_BYTES_PER_NODE) as usize;
        let limits = Limits::nodes(soft_nodes, soft_nodes.saturating_mul(HARD_NODES_FACTOR));
        Self::new(name, net, bytes.clamp(LEAST_TABLE_BYTES, CLOCK_TABLE_BYTES), limits)
    }

    /// Plays with `net`, limited only by its clock.
    pub fn on_a_clock(name: String, net: &Net) -> Self {
        Self::new(name, net, CLOCK_TABLE_BYTES, Limits::default())
    }

    /// Plays with `net` and a table of `table_bytes`, within `limits` and any clock.
    pub fn new(name: String, net: &Net, table_bytes: usize, limits: Limits) -> Self {
        let engine = Engine::new(net, table_bytes, Simd::best());
        Self { name, engine, limits, has_evaluation: !net.is_blank() }
    }
}

impl Player<Chess> for EnginePlayer {
    fn name(&self) -> &str {
        &self.name
    }

    fn new_game(&mut self, _: &Chess) -> Result<(), Forfeit> {
        self.engine.new_game();
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<Chess>) -> Result<Choice<<Chess as Game>::Move>, Forfeit> {
        let side = turn.game.side_to_move();
        self.limits.clock = turn.clocks.map(|clocks| clocks.of_engine(side));
        let result = self.engine.search(turn.game, &self.limits).expect("the game has not ended");
        let proven = result.score().is_decisive();
        let score = (self.has_evaluation || proven).then(|| result.score().to_i16());
        Ok(Choice { mv: result.best_move(), score, proven })
    }
}
