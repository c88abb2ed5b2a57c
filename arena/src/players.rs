//! Whatever can choose a move.

use std::time::Duration;

use pawl_alphabeta::{Clock, Engine, Limits, Net, Simd};
use pawl_games::chess::Chess;
use pawl_games::{Game, Opening, Ply, Policy, Rng};

use crate::Clocks;

/// What a player keeps in hand, for when the machine is busy.
const OVERHEAD: Duration = Duration::from_millis(10);

const LEAST_TABLE_BYTES: usize = 256 << 10;
/// As in UCI.
const CLOCK_TABLE_BYTES: usize = 16 << 20;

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
    /// The score in centipawns for the player, if it can judge.
    pub score: Option<i16>,
    /// Whether the player has searched to the end of the game, so that the score is no estimate.
    pub proven: bool,
}

/// Why a player loses without a move.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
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

    /// What it made of each move when it last chose, if its search can tell.
    fn policy(&self) -> Policy {
        Policy::new()
    }
}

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
