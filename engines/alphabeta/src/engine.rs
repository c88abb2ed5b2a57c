//! The engine as its users see it: give it a game and limits, get a move.

use cozy_chess::Move;
use pawl_games::chess::Chess;

use crate::evaluator::Evaluator;
use crate::search::{History, Search, Table};
use crate::{Limits, Net, Score, Simd};

/// A net with the tables that its searches share in the course of a game.
///
/// ```
/// use pawl_alphabeta::{Engine, Limits, Net, Simd};
/// use pawl_games::{Game, chess::Chess};
///
/// let game = Chess::from_notation("7k/8/6K1/8/8/8/8/R7 w - -").unwrap();
/// let mut engine = Engine::new(&Net::classical(), 1 << 20, Simd::best());
/// let finding = engine.search(&game, &Limits::depth(3)).unwrap();
/// assert_eq!(finding.best_move().to_string(), "a1a8");
/// assert_eq!(finding.score.moves_to_mate(), Some(1));
/// ```
pub struct Engine {
    evaluator: Evaluator,
    table: Table,
    history: History,
}

/// What a search found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The score for the side to move.
    pub score: Score,
    /// The last iteration that was finished.
    pub depth: u32,
    /// The positions that were visited.
    pub nodes: u64,
    pub(crate) line: Vec<Move>,
}

impl Finding {
    /// The move to play.
    pub fn best_move(&self) -> Move {
        self.line[0]
    }

    /// The expected line, which starts with the best move.
    pub fn line(&self) -> &[Move] {
        &self.line
    }
}

impl Engine {
    /// An engine whose transposition table takes `table_bytes`.
    pub fn new(net: &Net, table_bytes: usize, simd: Simd) -> Self {
        Self {
            evaluator: Evaluator::new(net, simd),
            table: Table::new(table_bytes),
            history: History::new(),
        }
    }

    /// Forgets all earlier searches.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.history.clear();
    }

    /// Searches the game's current position. There is no finding if it has no legal move.
    pub fn search(&mut self, game: &Chess, limits: &Limits) -> Option<Finding> {
        self.table.start_search();
        Search::new(&mut self.evaluator, &self.table, &mut self.history, limits).run(game)
    }
}
