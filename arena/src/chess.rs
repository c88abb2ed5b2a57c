//! Pawl's own player of chess.

use std::time::Duration;

use pawl_alphabeta::{Clock, Engine, Limits, Net, Simd};
use pawl_games::Game;
use pawl_games::chess::Chess;

use crate::{Choice, Forfeit, Player, Turn};

/// What it keeps in hand, for when the machine is busy.
const OVERHEAD: Duration = Duration::from_millis(10);

const LEAST_TABLE_BYTES: usize = 256 << 10;
/// As in UCI.
const CLOCK_TABLE_BYTES: usize = 16 << 20;

/// Pawl's alpha-beta engine.
pub struct EnginePlayer {
    name: String,
    engine: Engine,
    limits: Limits,
    can_judge: bool,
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
        Self { name, engine, limits, can_judge: !net.is_blank() }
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
        self.limits.clock = turn.clocks.map(|clocks| Clock {
            left: clocks.left(side),
            increment: clocks.increment(),
            moves_to_go: clocks.moves_to_go(side),
            overhead: OVERHEAD,
        });
        let finding = self.engine.search(turn.game, &self.limits).expect("the game has not ended");
        let proven = finding.score().is_decisive();
        let score = (self.can_judge || proven).then(|| finding.score().to_i16());
        Ok(Choice { mv: finding.best_move(), score, proven })
    }
}
