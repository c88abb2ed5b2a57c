//! The engine of one game, which can think on its opponent's time.

use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use pawl_alphabeta::{Engine, Finding, Limits, Net, Signals, Simd};
use pawl_games::Game;
use pawl_games::chess::Chess;

use crate::lock;

const TABLE_BYTES: usize = 64 << 20;

pub(super) struct Brain {
    engine: Arc<Mutex<Engine>>,
    guess: Option<Guess>,
}

/// A search of the position that the opponent is expected to bring about.
struct Guess {
    game: Chess,
    signals: Arc<Signals>,
    search: JoinHandle<Option<Finding>>,
}

impl Brain {
    pub(super) fn new(net: &Net, threads: usize) -> Self {
        let mut engine = Engine::new(net, TABLE_BYTES, Simd::best());
        engine.set_threads(threads);
        Self { engine: Arc::new(Mutex::new(engine)), guess: None }
    }

    /// If `game` was guessed, the time that has been spent on it counts.
    pub(super) fn search(&mut self, game: &Chess, limits: &Limits) -> Option<Finding> {
        if let Some(guess) = self.guess.take_if(|guess| guess.game.board() == game.board()) {
            guess.signals.set_pondering(false);
            return guess.search.join().ok()?;
        }
        self.rest();
        lock(&self.engine).search(game, limits)
    }

    /// Thinks about what `finding` expects after its move in `game`.
    pub(super) fn ponder(&mut self, game: &Chess, finding: &Finding, limits: Limits) {
        let mut game = game.clone();
        let line = &finding.lines()[0];
        game.play(line.first);
        let Some(&reply) = line.rest.first().filter(|&&mv| game.board().is_legal(mv)) else {
            return;
        };
        game.play(reply);
        let engine = self.engine.clone();
        let signals = Arc::<Signals>::default();
        signals.set_pondering(true);
        let guessed = game.clone();
        let heeded = signals.clone();
        let search = thread::spawn(move || lock(&engine).analyse(&guessed, &limits, &heeded, None));
        self.guess = Some(Guess { game, signals, search });
    }

    fn rest(&mut self) {
        if let Some(guess) = self.guess.take() {
            guess.signals.stop();
            guess.search.join().ok();
        }
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        self.rest();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_right_guess_is_the_search_that_answers_and_a_wrong_one_is_dropped() {
        for (is_right, depth) in [(true, 5), (false, 2)] {
            let mut brain = Brain::new(&Net::classical(), 1);
            let mut game = Chess::default();
            let finding = brain.search(&game, &Limits::depth(4)).unwrap();
            brain.ponder(&game, &finding, Limits::depth(5));
            game.play(finding.best_move());
            let expected = finding.lines()[0].rest[0];
            game.play(
                game.legal_moves().into_iter().find(|&mv| (mv == expected) == is_right).unwrap(),
            );
            let answer = brain.search(&game, &Limits::depth(2)).unwrap();
            assert!(answer.depth == depth && game.board().is_legal(answer.best_move()));
        }
    }
}
