//! A fixed search: its speed measures the machine, and its result names the engine.

use std::time::Instant;

use pawl_games::janggi::Janggi;
use pawl_games::{Game, Rng};

use crate::net::{Network, Shape};
use crate::{Budget, Search, Simd};

/// Raised with every change to play that the search in [`engine_id`] might not show.
const SEARCH_VERSION: u32 = 2;
const SIMULATIONS: u32 = 24;

/// Names the way that this build plays on this machine: engines with equal ids play equal games.
/// It also gives a rough speed, in simulations a second.
pub fn engine_id(simd: Simd) -> (String, u64) {
    let network = Network::random(Shape::default(), 0);
    let mut search = Search::new(network.inference(simd));
    let began = Instant::now();
    let found = search.run(&Janggi::default(), Budget::Simulations(SIMULATIONS), Some(0));
    let bits = found.map_or(0, |found| found.value.to_bits());
    let speed = f64::from(SIMULATIONS) / began.elapsed().as_secs_f64().max(1e-9);
    (format!("mcts-{SEARCH_VERSION}-{bits:08x}"), speed as u64)
}

/// Unfinished games of 0 to 79 random plies, for benchmarks and tests.
pub fn sample_games(count: usize) -> Vec<Janggi> {
    let mut rng = Rng::new(0);
    let sample = |_| {
        let mut game = Janggi::default();
        for _ in 0..rng.below(80) {
            let next = rng.choose(&game.legal_moves()).map(|mv| game.after(mv));
            game = next.filter(|next| next.conclusion().is_none()).unwrap_or(game);
        }
        game
    };
    (0..count).map(sample).collect()
}
