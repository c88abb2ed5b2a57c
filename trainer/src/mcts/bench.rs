//! The speed of the workers' inference beside burn's, one position at a time.

use std::hint::black_box;
use std::time::{Duration, Instant};

use burn::tensor::Device;
use pawl_games::Game;
use pawl_games::janggi::{Janggi, Move};
use pawl_mcts::net::{Network, View};
use pawl_mcts::{Evaluator, Simd, sample_games};

use super::model::{Input, Kernels, Model};
use crate::parameters::floats;

/// The two take turns after this many positions, so a busy machine slows both alike.
const POSITIONS_IN_A_TURN: usize = 100;

/// The outcome of [`bench_inference`].
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct InferenceBench {
    /// The time that the workers' inference took.
    pub own: Duration,
    /// The time that burn's own operations took on its CPU back end.
    pub burn: Duration,
    /// The largest difference between their values or logits.
    pub difference: f32,
}

/// Times both on the same `positions`, from the board to the legal moves' logits, on one thread.
pub fn bench_inference(network: &Network, simd: Simd, positions: usize) -> InferenceBench {
    let mut own = network.inference(simd);
    let model = Model::new(network.shape(), network.values(), &Device::flex(), Kernels::Burn);
    let mut by_burn = |game: &Janggi, moves: &[Move]| {
        let output = model
            .forward(&Input::of([(View { game, mirrored: false }, moves.to_vec())].into_iter()));
        (output.values.into_scalar(), floats(output.logits))
    };
    let mut bench = InferenceBench::default();
    for games in sample_games(positions).chunks(POSITIONS_IN_A_TURN) {
        let ours = timed(games, &mut bench.own, &mut |game, moves| own.judge(game, moves));
        let theirs = timed(games, &mut bench.burn, &mut by_burn);
        let differences = ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs());
        bench.difference = differences.fold(bench.difference, f32::max);
    }
    bench
}

/// Adds the time that `evaluate` takes to `time`, and returns all the values and logits.
fn timed(
    games: &[Janggi],
    time: &mut Duration,
    evaluate: &mut impl FnMut(&Janggi, &[Move]) -> (f32, Vec<f32>),
) -> Vec<f32> {
    let moves: Vec<_> = games.iter().map(Game::legal_moves).collect();
    let began = Instant::now();
    let outputs: Vec<_> =
        games.iter().zip(&moves).map(|(game, moves)| black_box(evaluate(game, moves))).collect();
    *time += began.elapsed();
    outputs.into_iter().flat_map(|(value, logits)| logits.into_iter().chain([value])).collect()
}
