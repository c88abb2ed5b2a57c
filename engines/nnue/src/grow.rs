//! Carrying what a net has learnt into a larger shape.

use cozy_chess::{Color, Square};
use pawl_games::Rng;

use crate::{INPUTS, Shape};

/// The copies of a neuron differ by up to this much in each input weight, so that training can
/// take them apart.
const NOISE: f32 = 0.02;

/// Parameters for the shape `to` that evaluate about as `parameters` do in the shape `from`. There
/// are none if `to` is narrower, has another activation, or turns mirroring off.
///
/// Neurons are copied, and the copies share their original's output weights. A new bucket starts as
/// the old one that had its squares or its numbers of pieces. Mirroring keeps the weights, which is
/// right for a net that was trained on both reflections of its positions.
pub fn grow(from: &Shape, parameters: &[f32], to: &Shape, rng: &mut Rng) -> Option<Vec<f32>> {
    let fits = to.width >= from.width
        && to.activation == from.activation
        && (to.mirrored || !from.mirrored);
    if !fits {
        return None;
    }
    let old = from.split(parameters);
    let copies = |neuron: usize| (to.width - neuron % from.width).div_ceil(from.width);
    let rescale = from.scale as f32 / to.scale as f32;
    let mut grown = Vec::with_capacity(to.value_count());

    for bucket in 0..to.king_buckets.count() {
        let first = old_king_bucket(from, to, bucket) * INPUTS * from.width;
        // Every bucket gets the same noise, or a king's step would change the evaluation.
        let mut rng = rng.clone();
        for row in old.input_weights[first..].chunks(from.width).take(INPUTS) {
            let start = grown.len();
            grown.extend(row.iter().cycle().take(to.width));
            for copy in start + from.width..grown.len() {
                // What one copy gains another loses, so the output hardly changes.
                let noise = NOISE * (2.0 * rng.fraction() as f32 - 1.0);
                grown[copy] += noise;
                grown[copy - from.width] -= noise;
            }
        }
    }
    grown.extend(old.input_biases.iter().cycle().take(to.width));

    let outputs = || (0..to.output_buckets).map(|bucket| old_output_bucket(from, to, bucket));
    for bucket in outputs() {
        for side in old.output_weights[2 * from.width * bucket..].chunks(from.width).take(2) {
            let share = |neuron: usize| side[neuron % from.width] * rescale / copies(neuron) as f32;
            grown.extend((0..to.width).map(share));
        }
    }
    grown.extend(outputs().map(|bucket| old.output_biases[bucket] * rescale));
    Some(grown)
}

fn old_king_bucket(from: &Shape, to: &Shape, bucket: usize) -> usize {
    let bucket_in = |shape: &Shape, king| shape.perspective(Color::White, king).bucket();
    let king = Square::ALL.into_iter().find(|&king| bucket_in(to, king) == bucket);
    king.map_or(0, |king| bucket_in(from, king))
}

fn old_output_bucket(from: &Shape, to: &Shape, bucket: usize) -> usize {
    let pieces = (2..=32).find(|&pieces| to.output_bucket(pieces) == bucket);
    pieces.map_or(0, |pieces| from.output_bucket(pieces))
}
