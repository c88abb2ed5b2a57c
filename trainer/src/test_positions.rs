//! Data and comparisons for the learners' tests.

use burn::tensor::Tensor;
use cozy_chess::Board;
use pawl_alphabeta::{Net, Simd};
use pawl_games::Rng;
use pawl_games::chess::{LabelledPosition, legal_moves};

use crate::Device;
use crate::input::TrainingInput;
use crate::monitor::Monitor;
use crate::parameters::{floats, tensor};

/// Positions of random games, scored by the hand-written evaluation, whose sign is the result.
pub(crate) fn random_positions(count: usize) -> Vec<LabelledPosition> {
    let mut board = Board::default();
    let mut rng = Rng::new(1);
    let mut evaluate = Net::classical().evaluation(Simd::best());
    let next = || {
        match rng.choose(&legal_moves(&board)).filter(|_| board.fullmove_number() < 50) {
            Some(mv) => board.play(mv),
            None => board = Board::default(),
        }
        let score = evaluate(&board).to_i16();
        LabelledPosition::new(&board, Some(score), Some((score.signum() + 1) as u8))
    };
    std::iter::repeat_with(next).take(count).collect()
}

/// A training input of random positions, of which the last tenth is held out.
pub(crate) fn training_input(positions: usize, champion: Net) -> TrainingInput<'static> {
    let mut train = random_positions(positions);
    let holdout = train.split_off(positions / 10 * 9);
    TrainingInput {
        is_archive: false,
        champion_factor: 1.0,
        train: train.into(),
        holdout,
        champion,
        checkpoint: None,
        rng: Rng::new(2),
        monitor: Monitor::default(),
        device: Device::default(),
    }
}

#[cfg(feature = "wgpu")]
pub(crate) fn gpu() -> Device {
    "wgpu".parse().unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn noise(count: usize, size: f32) -> Vec<f32> {
    let mut rng = Rng::new(3);
    (0..count).map(|_| size * (2.0 * rng.fraction() as f32 - 1.0)).collect()
}

/// Checks that two losses, and their gradients, agree at `parameters`.
pub(crate) fn assert_same_gradient(
    parameters: Vec<f32>,
    fused: impl FnOnce(Tensor<1>) -> Tensor<1>,
    dense: impl FnOnce(Tensor<1>) -> Tensor<1>,
) {
    let leaves = [(); 2].map(|()| Tensor::from_inner(tensor(parameters.clone())).require_grad());
    // Scaling the loss checks that the fused operation passes on the gradient from above.
    let losses = [fused(leaves[0].clone()) * 3.0, dense(leaves[1].clone()) * 3.0];
    let [found, expected] = [0, 1].map(|i| floats(leaves[i].grad(&losses[i].backward()).unwrap()));
    let largest = expected.iter().fold(0.0f32, |largest, value| largest.max(value.abs()));
    assert!(largest > 0.0);
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(&expected).enumerate() {
        assert!((found - expected).abs() < 1e-4 * largest, "{index}: {found} is not {expected}");
    }
    let [found, expected] = losses.map(|loss| loss.into_scalar::<f32>());
    assert!((found - expected).abs() < 1e-5, "the loss {found} is not {expected}");
}
