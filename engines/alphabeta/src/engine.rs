//! The engine as its users see it: give it a game and limits, get a move.

use std::thread;

use aligned_vec::TryReserveError;
use pawl_games::chess::Chess;
use pawl_simd::Simd;

use crate::evaluator::{Evaluator, Scale};
use crate::limits::{Limits, Signals};
use crate::net::Net;
use crate::search::{History, Search, Shared, TranspositionTable};
use crate::search_result::SearchResult;
use crate::tablebases::Tablebases;

/// A net with the tables that its searches share in the course of a game.
///
/// ```
/// use pawl_alphabeta::{Engine, Limits, Net, Simd};
/// use pawl_games::{Game, chess::Chess};
///
/// let game = Chess::from_notation("7k/8/6K1/8/8/8/8/R7 w - -").unwrap();
/// let mut engine = Engine::new(&Net::classical(), 1 << 20, Simd::best());
/// let result = engine.search(&game, &Limits::depth(3)).unwrap();
/// assert_eq!(result.best_move().to_string(), "a1a8");
/// assert_eq!(result.score().moves_to_mate(), Some(1));
/// ```
pub struct Engine {
    net: Net,
    scale: Scale,
    simd: Simd,
    tt: TranspositionTable,
    tablebases: Option<Tablebases>,
    /// Each thread's own state. The main thread chooses the move, and the helpers only fill the TT.
    threads: Vec<(Evaluator, History)>,
}

impl Engine {
    /// An engine with one thread, whose transposition table takes `table_bytes`.
    ///
    /// # Panics
    ///
    /// If there is no memory for the table.
    pub fn new(net: &Net, table_bytes: usize, simd: Simd) -> Self {
        let tt = TranspositionTable::new(table_bytes).expect("there is memory for the table");
        let mut evaluator = Evaluator::new(net, simd);
        let scale = Scale::of(&mut evaluator);
        let threads = vec![(evaluator, History::new())];
        Self { net: net.clone(), scale, simd, tt, tablebases: None, threads }
    }

    /// Plays with another net from now on.
    pub fn set_net(&mut self, net: &Net) {
        if *net != self.net {
            self.net = net.clone();
            self.threads.iter_mut().for_each(|thread| thread.0 = Evaluator::new(net, self.simd));
            self.scale = Scale::of(&mut self.threads[0].0);
            self.new_game();
        }
    }

    /// Searches with `count` threads. With more than one, a search is not reproducible.
    pub fn set_threads(&mut self, count: usize) {
        let thread = || (Evaluator::new(&self.net, self.simd), History::new());
        self.threads.resize_with(count.max(1), thread);
    }

    /// Replaces the transposition table, unless there is no memory for the new one.
    pub(crate) fn resize_tt(&mut self, bytes: usize) -> Result<(), TryReserveError> {
        TranspositionTable::new(bytes).map(|tt| self.tt = tt)
    }

    /// Uses these tablebases from now on.
    pub(crate) fn set_tablebases(&mut self, tablebases: Option<Tablebases>) {
        self.tablebases = tablebases;
    }

    /// Forgets all earlier searches.
    pub fn new_game(&mut self) {
        self.tt.clear();
        self.threads.iter_mut().for_each(|(_, history)| history.clear());
    }

    /// Searches the game's current position. There is no result if it has no legal move.
    pub fn search(&mut self, game: &Chess, limits: &Limits) -> Option<SearchResult> {
        self.analyse(game, limits, &Signals::default(), None)
    }

    /// Like [`Engine::search`], but it heeds `signals`, and passes each iteration's result to
    /// `report`.
    pub fn analyse(
        &mut self,
        game: &Chess,
        limits: &Limits,
        signals: &Signals,
        report: Option<&mut dyn FnMut(&SearchResult)>,
    ) -> Option<SearchResult> {
        self.tt.start_search();
        let shared = &Shared::new(game, &self.tt, self.tablebases.as_ref(), limits, signals)?;
        let mut searches = self.threads.iter_mut().map(|(evaluator, history)| {
            Search::new(shared, evaluator, self.scale, history, self.simd)
        });
        let main = searches.next()?;
        Some(thread::scope(|scope| {
            for helper in searches {
                // If the system has no more threads to give, the search goes on with fewer.
                thread::Builder::new().spawn_scoped(scope, || helper.run_helper()).ok();
            }
            main.run_main(report)
        }))
    }
}
