//! The output layer.

use crate::limits::BLOCK;
use crate::{Activation, Network, Shape};

/// Centipawns for the side to move, whose accumulator is `ours`. `shape` is the network's: a caller
/// that knows it at compile time gets unrolled loops and no division.
#[inline(always)]
pub(crate) fn score(
    network: &Network,
    shape: &Shape,
    bucket: usize,
    ours: &[i16],
    theirs: &[i16],
) -> i32 {
    let width = shape.width;
    let weights = &network.output_weights[2 * width * bucket..][..2 * width];
    let (our_weights, their_weights) = weights.split_at(width);
    let sum = activate(shape, ours, our_weights) + activate(shape, theirs, their_weights);
    let sum = match shape.activation {
        Activation::Screlu => sum / i64::from(shape.qa),
        Activation::Crelu => sum,
    };
    let output = sum + i64::from(network.output_biases[bucket]);
    let centipawns = output * i64::from(shape.scale) / i64::from(shape.qa * shape.qb);
    centipawns.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

#[inline(always)]
fn activate(shape: &Shape, accumulator: &[i16], weights: &[i16]) -> i64 {
    let qa = shape.qa as i16;
    let mut sum = 0;
    for (values, weights) in accumulator.chunks(BLOCK).zip(weights.chunks(BLOCK)) {
        sum += i64::from(match shape.activation {
            Activation::Screlu => screlu(values, weights, qa),
            Activation::Crelu => crelu(values, weights, qa),
        });
    }
    sum
}

/// Σ clamp(value)² · weight. Multiplying by the weight first keeps both factors in 16 bits, which
/// vector units multiply and add in one instruction.
#[inline(always)]
fn screlu(values: &[i16], weights: &[i16], qa: i16) -> i32 {
    let mut sum = 0i32;
    for (&value, &weight) in values.iter().zip(weights) {
        let clipped = value.max(0).min(qa);
        sum =
            sum.wrapping_add(i32::from(clipped.wrapping_mul(weight)).wrapping_mul(clipped.into()));
    }
    sum
}

/// Σ clamp(value) · weight.
#[inline(always)]
fn crelu(values: &[i16], weights: &[i16], qa: i16) -> i32 {
    let mut sum = 0i32;
    for (&value, &weight) in values.iter().zip(weights) {
        sum = sum.wrapping_add(i32::from(value.max(0).min(qa)).wrapping_mul(weight.into()));
    }
    sum
}
