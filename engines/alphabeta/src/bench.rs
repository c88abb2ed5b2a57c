//! A fixed set of searches: their speed measures the machine, their node count names the engine.

use std::time::{Duration, Instant};

use pawl_games::chess::Chess;
use pawl_games::{Game, Rng};
use pawl_nnue::{Network, Shape};
use pawl_simd::Simd;

use crate::bench_positions::POSITIONS;
use crate::engine::Engine;
use crate::limits::Limits;
use crate::net::Net;

/// Raised with every change to play that the node count in [`engine_id`] might not show.
const SEARCH_VERSION: u32 = 3;

const TT_BYTES: usize = 4 << 20;
const ID_POSITIONS: usize = 6;
const ID_DEPTH: u32 = 7;

/// The outcome of [`bench()`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Bench {
    /// The nodes searched, which are the same on every machine.
    pub nodes: u64,
    /// How long that took.
    pub time: Duration,
}

impl Bench {
    /// The speed.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-9)) as u64
    }
}

/// Searches the bench positions to `depth` on one thread.
pub fn bench(net: &Net, simd: Simd, depth: u32) -> Bench {
    search_each(POSITIONS.lines(), net, simd, depth)
}

/// Names the way that this build plays on this machine: engines with equal ids play equal games.
/// It takes a fraction of a second, and the [`Bench`] gives a rough speed.
pub fn engine_id(simd: Simd) -> (String, Bench) {
    let spread = || POSITIONS.lines().step_by(POSITIONS.lines().count().div_ceil(ID_POSITIONS));
    let [classical, nnue] = [Net::classical(), random_network(Shape::default()).into()]
        .map(|net| search_each(spread(), &net, simd, ID_DEPTH));
    let both = Bench { nodes: classical.nodes + nnue.nodes, time: classical.time + nnue.time };
    (format!("alphabeta-{SEARCH_VERSION}-{}", both.nodes), both)
}

fn search_each<'a>(
    fens: impl Iterator<Item = &'a str>,
    net: &Net,
    simd: Simd,
    depth: u32,
) -> Bench {
    let mut engine = Engine::new(net, TT_BYTES, simd);
    let began = Instant::now();
    let search = |fen| {
        let game = Chess::from_notation(fen).expect("the bench positions are valid");
        engine.new_game();
        engine.search(&game, &Limits::depth(depth)).map_or(0, |result| result.nodes)
    };
    Bench { nodes: fens.map(search).sum(), time: began.elapsed() }
}

/// A net of random weights. It exercises inference without depending on any training.
pub(crate) fn random_network(shape: Shape) -> Network {
    let mut rng = Rng::new(shape.width as u64);
    let values: Vec<i16> = (0..shape.value_count()).map(|_| rng.below(81) as i16 - 40).collect();
    Network::from_values(shape, &values).expect("weights this small cannot overflow")
}
