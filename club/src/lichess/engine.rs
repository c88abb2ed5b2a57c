//! The engine of one game, which can ponder on its opponent's time.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;
use pawl_alphabeta::{Engine, Limits, Net, SearchResult, Signals, Simd};
use pawl_games::Game;
use pawl_games::chess::Chess;

const TABLE_BYTES: usize = 64 << 20;

pub(super) struct PonderingEngine {
    engine: Arc<Mutex<Engine>>,
    pondering: Option<PonderSearch>,
}

/// A search of the position that the opponent is expected to bring about.
struct PonderSearch {
    game: Chess,
    signals: Arc<Signals>,
    search: JoinHandle<Option<SearchResult>>,
}

impl PonderingEngine {
    pub(super) fn new(net: &Net, threads: usize) -> Self {
        let mut engine = Engine::new(net, TABLE_BYTES, Simd::best());
        engine.set_threads(threads);
        Self { engine: Arc::new(Mutex::new(engine)), pondering: None }
    }

    /// Searches `game`. On a ponder hit, the search that is already running goes on.
    pub(super) fn search(&mut self, game: &Chess, limits: &Limits) -> Option<SearchResult> {
        if let Some(pondering) =
            self.pondering.take_if(|pondering| pondering.game.board() == game.board())
        {
            pondering.signals.set_pondering(false);
            return pondering.search.join().ok()?;
        }
        self.stop_pondering();
        self.engine.lock().search(game, limits)
    }

    /// Ponders on the reply that `result` expects after its move in `game`.
    pub(super) fn ponder(&mut self, game: &Chess, result: &SearchResult, limits: Limits) {
        let mut game = game.clone();
        let line = &result.lines()[0];
        game.play(line.first);
        let Some(&reply) = line.rest.first().filter(|&&mv| game.board().is_legal(mv)) else {
            return;
        };
        game.play(reply);
        let engine = self.engine.clone();
        let signals = Arc::<Signals>::default();
        signals.set_pondering(true);
        let expected = game.clone();
        let search_signals = signals.clone();
        let search =
            thread::spawn(move || engine.lock().analyse(&expected, &limits, &search_signals, None));
        self.pondering = Some(PonderSearch { game, signals, search });
    }

    fn stop_pondering(&mut self) {
        if let Some(pondering) = self.pondering.take() {
            pondering.signals.stop();
            pondering.search.join().ok();
        }
    }
}

impl Drop for PonderingEngine {
    fn drop(&mut self) {
        self.stop_pondering();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ponder_hit_answers_with_the_running_search_and_a_miss_drops_it() {
        for (is_right, depth) in [(true, 5), (false, 2)] {
            let mut engine = PonderingEngine::new(&Net::classical(), 1);
            let mut game = Chess::default();
            let result = engine.search(&game, &Limits::depth(4)).unwrap();
            engine.ponder(&game, &result, Limits::depth(5));
            game.play(result.best_move());
            let expected = result.lines()[0].rest[0];
            game.play(
                game.legal_moves().into_iter().find(|&mv| (mv == expected) == is_right).unwrap(),
            );
            let answer = engine.search(&game, &Limits::depth(2)).unwrap();
            assert!(answer.depth == depth && game.board().is_legal(answer.best_move()));
        }
    }
}
