//! The engine as its users see it: give it a game and limits, get a move.

use std::collections::TryReserveError;
use std::thread;

use pawl_games::chess::Chess;

use crate::evaluator::Evaluator;
use crate::search::{History, Search, Shared, Table};
use crate::{Finding, Limits, Net, Signals, Simd, Tablebases};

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
/// assert_eq!(finding.score().moves_to_mate(), Some(1));
/// ```
pub struct Engine {
    net: Net,
    simd: Simd,
    table: Table,
    tablebases: Option<Tablebases>,
    /// What each thread keeps to itself. The first decides; the others only fill the table.
    threads: Vec<(Evaluator, History)>,
}

impl Engine {
    /// An engine with one thread, whose transposition table takes `table_bytes`.
    ///
    /// # Panics
    ///
    /// If there is no memory for the table.
    pub fn new(net: &Net, table_bytes: usize, simd: Simd) -> Self {
        let table = Table::new(table_bytes).expect("there is memory for the table");
        let mut engine =
            Self { net: net.clone(), simd, table, tablebases: None, threads: Vec::new() };
        engine.set_threads(1);
        engine
    }

    /// Plays with another net from now on.
    pub fn set_net(&mut self, net: &Net) {
        if *net != self.net {
            self.net = net.clone();
            self.threads.iter_mut().for_each(|thread| thread.0 = Evaluator::new(net, self.simd));
            self.new_game();
        }
    }

    /// Searches with `count` threads. With more than one, a search is no longer reproducible.
    pub fn set_threads(&mut self, count: usize) {
        let thread = || (Evaluator::new(&self.net, self.simd), History::new());
        self.threads.resize_with(count.max(1), thread);
    }

    /// Replaces the transposition table, unless there is no memory for the new one.
    pub(crate) fn resize_table(&mut self, bytes: usize) -> Result<(), TryReserveError> {
        Table::new(bytes).map(|table| self.table = table)
    }

    /// Uses these tablebases from now on.
    pub(crate) fn set_tablebases(&mut self, tablebases: Option<Tablebases>) {
        self.tablebases = tablebases;
    }

    /// Forgets all earlier searches.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.threads.iter_mut().for_each(|(_, history)| history.clear());
    }

    /// Searches the game's current position. There is no finding if it has no legal move.
    pub fn search(&mut self, game: &Chess, limits: &Limits) -> Option<Finding> {
        self.analyse(game, limits, &Signals::default(), None)
    }

    /// Like [`Engine::search`], but it heeds `signals`, and shows `report` each iteration's finding.
    pub fn analyse(
        &mut self,
        game: &Chess,
        limits: &Limits,
        signals: &Signals,
        report: Option<&mut dyn FnMut(&Finding)>,
    ) -> Option<Finding> {
        self.table.start_search();
        let shared = &Shared::new(game, &self.table, self.tablebases.as_ref(), limits, signals)?;
        let mut searches = self
            .threads
            .iter_mut()
            .map(|(evaluator, history)| Search::new(shared, evaluator, history, self.simd));
        let leader = searches.next()?;
        Some(thread::scope(|scope| {
            for helper in searches {
                // If the system has no more threads to give, the search goes on with fewer.
                thread::Builder::new().spawn_scoped(scope, || helper.help()).ok();
            }
            leader.lead(report)
        }))
    }
}
