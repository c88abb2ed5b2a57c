//! A batch's loss and gradient on a GPU. As on the CPU, only the rows of the pieces that changed are
//! read. The CPU's threads prepare each batch while the GPU is still at work on the one before.

mod batch;
mod kernels;
#[cfg(all(test, feature = "wgpu"))]
mod tests;

use burn::backend::Cube;
use burn::cubecl::calculate_cube_count_elemwise;
use burn::cubecl::prelude::{BufferArg, CubeDim};
use burn::tensor::{Int, Tensor, TensorData};
use pawl_nnue::{Activation, Shape};

use self::batch::Batch;
use self::kernels::{LANES, Layout, UNITS_PER_BOUND};
use super::sequence::Sequence;
use crate::fused::known_gradient;
use crate::target::{Blend, logit_scale};

/// WebGPU promises workgroups of this size.
const WORKGROUP: u32 = 256;

/// The mean loss of `sequences`, as a tensor that can be differentiated. `flat` is in the order of the
/// shape's tensors.
pub(super) fn loss(
    flat: Tensor<1>,
    shape: &Shape,
    sequences: &[Sequence],
    blend: Blend,
) -> Tensor<1> {
    let parameters = flat.clone().inner();
    let device = parameters.device();
    let client = parameters.clone().try_into_primitive::<Cube>().expect(ON_GPU).client;
    let workgroup = CubeDim::new_1d(WORKGROUP);
    let workgroups = |threads| calculate_cube_count_elemwise(&client, threads, workgroup);
    let layout = Layout {
        width: shape.width,
        bias_row: shape.inputs(),
        output_biases: shape.value_count() - shape.output_buckets,
        is_squared: shape.activation == Activation::Screlu,
    };

    let batch = Batch::new(shape, sequences, blend);
    let places = batch.places();
    let upload = |words: Vec<i32>| {
        let shape = [words.len()];
        Tensor::<1, Int>::from_data(TensorData::new(words, shape), &device)
    };
    let examples = upload(batch.examples);
    let changes = upload(batch.changes);

    let outputs = Tensor::<1>::empty([places * LANES], &device);
    kernels::forward::launch(
        &client,
        workgroups(sequences.len() * LANES),
        workgroup,
        floats(&parameters),
        integers(&examples),
        integers(&changes),
        floats(&outputs),
        layout,
    );

    let losses = Tensor::<1>::empty([places], &device);
    let deltas = Tensor::<1>::empty([places], &device);
    let bound = Tensor::<1, Int>::zeros([1], &device);
    kernels::errors::launch(
        &client,
        workgroups(places),
        workgroup,
        floats(&parameters),
        integers(&examples),
        floats(&outputs),
        floats(&losses),
        floats(&deltas),
        integers(&bound),
        logit_scale(shape),
        layout,
    );

    let gradient = Tensor::<1, Int>::zeros([shape.value_count()], &device);
    kernels::backward::launch(
        &client,
        workgroups(sequences.len() * shape.width),
        workgroup,
        floats(&parameters),
        integers(&examples),
        integers(&changes),
        floats(&deltas),
        integers(&bound),
        integers(&gradient),
        layout,
    );

    let positions = sequences.iter().map(|sequence| sequence.positions.len()).sum::<usize>() as f32;
    let unit = bound.float() * (2.0 * logit_scale(shape) / positions / UNITS_PER_BOUND);
    known_gradient(flat, losses.sum() / positions, gradient.float() * unit)
}

const ON_GPU: &str = "the model has been moved to a GPU";

fn floats(tensor: &Tensor<1>) -> BufferArg {
    tensor.clone().try_into_primitive::<Cube>().expect(ON_GPU).into_buffer_arg()
}

fn integers(tensor: &Tensor<1, Int>) -> BufferArg {
    tensor.clone().try_into_primitive::<Cube>().expect(ON_GPU).into_buffer_arg()
}
