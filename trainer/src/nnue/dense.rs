//! A batch's loss in burn's own operations, which every back end has. It multiplies all the zeros
//! that the kernel skips, which a GPU can afford.

use burn::tensor::activation::sigmoid;
use burn::tensor::{IndexingUpdateOp, Int, Tensor, TensorData};
use cozy_chess::BitBoard;
use pawl_nnue::{Activation, Shape};

use super::stretch::{Stretch, inputs, perspectives};
use crate::target::{Blend, logit_scale, target};

const MAX_PIECES: usize = 32;

/// `flat` is in the order of the shape's tensors.
pub(super) fn loss(
    flat: Tensor<1>,
    shape: &Shape,
    stretches: &[Stretch],
    blend: Blend,
) -> Tensor<1> {
    let examples: Vec<_> =
        stretches.iter().flat_map(|s| s.positions.iter().map(|p| (p, s.mirrored))).collect();
    let device = flat.device();
    let count = examples.len();
    let width = shape.width;
    let columns = shape.inputs();
    let mut start = 0;
    let [weights, biases, output_weights, output_biases] = shape.sizes().in_order().map(|size| {
        start += size;
        flat.clone().narrow(0, start - size, size)
    });
    let weights = weights.reshape([columns, width]);
    let biases = biases.reshape([1, width]);

    // Only the inputs' numbers travel to the device. Absent pieces go to a column that is then cut off.
    let hidden = [0, 1].map(|side| {
        let numbers = examples.iter().flat_map(|&(position, mirrored)| {
            let seen = perspectives(shape, &position.placement, mirrored);
            let pieces = inputs(&position.placement, BitBoard::FULL, seen);
            let pieces =
                pieces.map(move |inputs| i32::from(inputs[position.mover as usize ^ side]));
            pieces.chain(std::iter::repeat(columns as i32)).take(MAX_PIECES)
        });
        let numbers = TensorData::new(numbers.collect::<Vec<_>>(), [count, MAX_PIECES]);
        let numbers = Tensor::<2, Int>::from_data(numbers, &device);
        let ones = Tensor::<2>::ones([count, MAX_PIECES], &device);
        let inputs = Tensor::<2>::zeros([count, columns + 1], &device)
            .scatter(1, numbers, ones, IndexingUpdateOp::Add)
            .narrow(1, 0, columns);
        let clipped = (inputs.matmul(weights.clone()) + biases.clone()).clamp(0.0, 1.0);
        if shape.activation == Activation::Screlu { clipped.square() } else { clipped }
    });

    let buckets = shape.output_buckets;
    let outputs = Tensor::cat(hidden.to_vec(), 1)
        .matmul(output_weights.reshape([buckets, 2 * width]).transpose())
        + output_biases.reshape([1, buckets]);
    let chosen = examples.iter().map(|(p, _)| shape.output_bucket(p.placement.count()) as i32);
    let chosen = TensorData::new(chosen.collect::<Vec<_>>(), [count, 1]);
    let output = outputs.gather(1, Tensor::<2, Int>::from_data(chosen, &device)).flatten::<1>(0, 1);
    let targets: Vec<f32> = examples.iter().map(|(position, _)| target(position, blend)).collect();
    let targets = Tensor::from_data(TensorData::new(targets, [count]), &device);
    (sigmoid(output * logit_scale(shape)) - targets).square().mean()
}
