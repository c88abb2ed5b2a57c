//! The three kernels, in CubeCL. Neighbouring threads take neighbouring neurons, so that they read and
//! write a row of the net together.
//!
//! The gradient is added up in fixed point. Every GPU can add integers atomically, which is not so of
//! floats, and their sum does not depend on the order in which the threads come.

use burn::cubecl;
use burn::cubecl::prelude::*;

use super::batch::{
    BUCKET_SHIFT, END, FIRST_COME, FIRST_GONE, FLAGS, IS_BLACK_TO_MOVE, IS_FRESH, IS_PRESENT,
    TARGET, WORDS,
};
use crate::nnue::sequence::LENGTH;

/// This many threads share a sequence in the forward pass. Every width is a multiple of it.
pub(super) const LANES: usize = 32;

/// The batch's *bound* is the sum of its deltas' sizes, each times this and rounded up.
const BOUND_PER_DELTA: f32 = 4096.0;
/// A delta adds at most this multiple of itself to a parameter's gradient: through two perspectives, an
/// output weight of up to 2, and the activation's derivative of up to 2.
const LARGEST_GAIN: f32 = 8.0;
/// Just under the largest `i32`, which leaves room for rounding.
const LARGEST_SUM: f32 = 2.0e9;
/// A gradient of 1 is this many units of the fixed point, over the bound. No sum can then overflow.
pub(super) const UNITS_PER_BOUND: f32 = LARGEST_SUM * BOUND_PER_DELTA / LARGEST_GAIN;

/// Where the net's tensors are among its parameters. The kernels are compiled for each shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    pub(super) width: usize,
    /// The inputs' rows come before it, and two rows for each output bucket after it.
    pub(super) bias_row: usize,
    pub(super) output_biases: usize,
    pub(super) is_squared: bool,
}

/// A thread for each lane of each sequence. It writes that lane's part of each example's output.
#[cube(launch)]
pub(super) fn forward(
    parameters: &[f32],
    examples: &[u32],
    changes: &[u32],
    outputs: &mut [f32],
    #[comptime] layout: Layout,
) {
    let first = ABSOLUTE_POS / LANES * LENGTH;
    let lane = ABSOLUTE_POS % LANES;
    if first * WORDS >= examples.len() {
        terminate!();
    }
    let mut sums = Array::<f32>::new(LENGTH);
    #[unroll]
    for place in 0..LENGTH {
        sums[place] = 0.0;
    }
    for plane in 0..layout.width / LANES {
        let neuron = plane * LANES + lane;
        let clipped = first_layer(parameters, examples, changes, first, neuron, layout);
        #[unroll]
        for place in 0..LENGTH {
            let flags = examples[(first + place) * WORDS + FLAGS];
            #[unroll]
            for side in 0..2usize {
                let weight = parameters[output_weight(flags, side, neuron, layout)];
                sums[place] += weight * activation(clipped[2 * place + side], layout);
            }
        }
    }
    #[unroll]
    for place in 0..LENGTH {
        outputs[(first + place) * LANES + lane] = sums[place];
    }
}

/// A thread for each example. Its *delta* is half the derivative of its loss by its logit.
#[cube(launch)]
#[allow(clippy::too_many_arguments, reason = "each buffer is an argument")]
pub(super) fn errors(
    parameters: &[f32],
    examples: &[u32],
    outputs: &[f32],
    losses: &mut [f32],
    deltas: &mut [f32],
    bound: &mut [Atomic<i32>],
    logit_scale: f32,
    #[comptime] layout: Layout,
) {
    let example = ABSOLUTE_POS;
    if example * WORDS >= examples.len() {
        terminate!();
    }
    let flags = examples[example * WORDS + FLAGS];
    let mut output = parameters[output_bias(flags, layout)];
    for lane in 0..LANES {
        output += outputs[example * LANES + lane];
    }
    let predicted = 1.0 / (1.0 + f32::exp(-logit_scale * output));
    let target = f32::reinterpret(examples[example * WORDS + TARGET]);
    let error = select((flags & IS_PRESENT) != 0, predicted - target, 0.0);
    let delta = error * predicted * (1.0 - predicted);
    losses[example] = error * error;
    deltas[example] = delta;
    bound[0].fetch_add(i32::cast_from(f32::abs(delta) * BOUND_PER_DELTA) + 1);
}

/// A thread for each neuron of each sequence. A change reaches every later example of its sequence, so
/// it gets the sum of their gradients. Working out the accumulators again is cheaper than storing them.
#[cube(launch)]
pub(super) fn backward(
    parameters: &[f32],
    examples: &[u32],
    changes: &[u32],
    deltas: &[f32],
    bound: &[i32],
    gradient: &mut [Atomic<i32>],
    #[comptime] layout: Layout,
) {
    let first = ABSOLUTE_POS / layout.width * LENGTH;
    let neuron = ABSOLUTE_POS % layout.width;
    if first * WORDS >= examples.len() {
        terminate!();
    }
    let units = UNITS_PER_BOUND / f32::cast_from(bound[0]);
    let clipped = first_layer(parameters, examples, changes, first, neuron, layout);
    #[unroll]
    for side in 0..2usize {
        let mut by_accumulator = 0i32;
        #[unroll]
        for from_last in 0..LENGTH {
            let place = LENGTH - 1 - from_last;
            let words = (first + place) * WORDS;
            let flags = examples[words + FLAGS];
            let delta = deltas[first + place] * units;
            let value = clipped[2 * place + side];
            let weight = output_weight(flags, side, neuron, layout);
            if side == 0 && neuron == 0 {
                add(gradient, output_bias(flags, layout), rounded(delta));
            }
            add(gradient, weight, rounded(delta * activation(value, layout)));
            by_accumulator += rounded(delta * parameters[weight] * derivative(value, layout));
            // Most neurons are clipped, and pass nothing on.
            if by_accumulator != 0 {
                let first_come = examples[words + FIRST_COME];
                for change in examples[words + FIRST_GONE]..examples[words + END] {
                    let weight = input_weight(changes[change as usize], side, neuron, layout);
                    let amount = select(change < first_come, -by_accumulator, by_accumulator);
                    gradient[weight].fetch_add(amount);
                }
                if (flags & IS_FRESH) != 0 {
                    gradient[layout.bias_row * layout.width + neuron].fetch_add(by_accumulator);
                    by_accumulator = 0;
                }
            }
        }
    }
}

/// One neuron's accumulators, clipped: White's and Black's, for each example of a sequence.
#[cube]
fn first_layer(
    parameters: &[f32],
    examples: &[u32],
    changes: &[u32],
    first: usize,
    neuron: usize,
    #[comptime] layout: Layout,
) -> Array<f32> {
    let mut clipped = Array::<f32>::new(2 * LENGTH);
    let bias = parameters[layout.bias_row * layout.width + neuron];
    let mut white = bias;
    let mut black = bias;
    #[unroll]
    for place in 0..LENGTH {
        let words = (first + place) * WORDS;
        if (examples[words + FLAGS] & IS_FRESH) != 0 {
            white = bias;
            black = bias;
        }
        let first_come = examples[words + FIRST_COME];
        for change in examples[words + FIRST_GONE]..examples[words + END] {
            let inputs = changes[change as usize];
            let sign = select(change < first_come, -1.0f32, 1.0f32);
            white += sign * parameters[input_weight(inputs, 0usize, neuron, layout)];
            black += sign * parameters[input_weight(inputs, 1usize, neuron, layout)];
        }
        clipped[2 * place] = clamp(white, 0.0, 1.0);
        clipped[2 * place + 1] = clamp(black, 0.0, 1.0);
    }
    clipped
}

/// The place of the weight from a change's input, as White (0) or Black (1) sees it, to `neuron`.
#[cube]
fn input_weight(inputs: u32, side: usize, neuron: usize, #[comptime] layout: Layout) -> usize {
    let input = (inputs >> (16 * side as u32)) & 0xffff;
    input as usize * layout.width + neuron
}

/// The place of the output weight that the accumulator of White (0) or of Black (1) meets.
#[cube]
fn output_weight(flags: u32, side: usize, neuron: usize, #[comptime] layout: Layout) -> usize {
    let stm = usize::cast_from((flags & IS_BLACK_TO_MOVE) != 0);
    let bucket = (flags >> BUCKET_SHIFT) as usize;
    (layout.bias_row + 1 + 2 * bucket + (side ^ stm)) * layout.width + neuron
}

#[cube]
fn output_bias(flags: u32, #[comptime] layout: Layout) -> usize {
    layout.output_biases + (flags >> BUCKET_SHIFT) as usize
}

#[cube]
fn activation(clipped: f32, #[comptime] layout: Layout) -> f32 {
    if layout.is_squared { clipped * clipped } else { clipped }
}

#[cube]
fn derivative(clipped: f32, #[comptime] layout: Layout) -> f32 {
    let inside = if layout.is_squared { 2.0 * clipped } else { f32::cast_from(clipped > 0.0) };
    select(clipped < 1.0, inside, 0.0)
}

#[cube]
fn rounded(amount: f32) -> i32 {
    i32::cast_from(f32::round(amount))
}

#[cube]
fn add(gradient: &mut [Atomic<i32>], parameter: usize, amount: i32) {
    if amount != 0 {
        gradient[parameter].fetch_add(amount);
    }
}
