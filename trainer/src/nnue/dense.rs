//! A batch's loss in burn's own operations, which every back end has. It multiplies all the zeros
//! that the kernel skips, which a GPU can afford.

use burn::tensor::activation::sigmoid;
use burn::tensor::{IndexingUpdateOp, Int, Tensor, TensorData};
use cozy_chess::BitBoard;
use pawl_alphabeta::nnue::INPUTS;

use super::stretch::{Stretch, inputs};
use crate::target::{Blend, target};

const MAX_MEN: usize = 32;

/// `flat` is in the order that `Network::quantise` takes.
pub(super) fn loss(
    flat: Tensor<1>,
    width: usize,
    stretches: &[Stretch],
    blend: Blend,
) -> Tensor<1> {
    let examples: Vec<_> =
        stretches.iter().flat_map(|s| s.positions.iter().map(|p| (p, s.mirrored))).collect();
    let (device, count) = (flat.device(), examples.len());
    let rows = |first: usize, count: usize| flat.clone().narrow(0, first * width, count * width);
    let weights = rows(0, INPUTS).reshape([INPUTS, width]);
    let biases = rows(INPUTS, 1).reshape([1, width]);

    // Only the inputs' numbers travel to the device. Absent men go to a column that is then cut off.
    let hidden = [0, 1].map(|side| {
        let numbers = examples.iter().flat_map(|&(position, mirrored)| {
            let men = inputs(&position.placement, BitBoard::FULL, mirrored);
            let men = men.map(move |inputs| i32::from(inputs[position.mover as usize ^ side]));
            men.chain(std::iter::repeat(INPUTS as i32)).take(MAX_MEN)
        });
        let numbers = TensorData::new(numbers.collect::<Vec<_>>(), [count, MAX_MEN]);
        let numbers = Tensor::<2, Int>::from_data(numbers, &device);
        let ones = Tensor::<2>::ones([count, MAX_MEN], &device);
        let inputs = Tensor::<2>::zeros([count, INPUTS + 1], &device)
            .scatter(1, numbers, ones, IndexingUpdateOp::Add)
            .narrow(1, 0, INPUTS);
        (inputs.matmul(weights.clone()) + biases.clone()).clamp(0.0, 1.0).square()
    });
    let output =
        Tensor::cat(hidden.to_vec(), 1).matmul(rows(INPUTS + 1, 2).reshape([2 * width, 1]));
    let output = output.flatten::<1>(0, 1) + flat.clone().narrow(0, (INPUTS + 3) * width, 1);
    let targets: Vec<f32> = examples.iter().map(|(position, _)| target(position, blend)).collect();
    (sigmoid(output) - Tensor::from_data(TensorData::new(targets, [count]), &device))
        .square()
        .mean()
}
