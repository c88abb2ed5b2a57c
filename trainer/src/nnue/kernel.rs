//! The fused pass over a batch: sparse first layer, squared clipped ReLU, output, loss, and back.
//!
//! The neurons are cut into planes of 32, and a group of positions goes through one plane at a time,
//! so that the rows in use stay in the nearest cache.

use cozy_chess::Color;
use pawl_alphabeta::Simd;
use pawl_alphabeta::nnue::INPUTS;

use super::stretch::{self, Group, Stretch};
use crate::fused::Slope;
use crate::target::{Blend, sigmoid};

const LANES: usize = 32;
/// The most positions in a group.
const GROUP: usize = 64;
/// A plane has a row for each input, then these, in the order of the flat parameters.
const BIAS: usize = INPUTS;
const OUTPUT: usize = INPUTS + 1;
const ROWS: usize = INPUTS + 3;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([f32; LANES]);

impl Block {
    const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] += other.0[lane];
        }
    }

    #[inline(always)]
    fn add_times(&mut self, other: &Self, factor: f32) {
        for lane in 0..LANES {
            self.0[lane] += factor * other.0[lane];
        }
    }

    #[inline(always)]
    fn total(mut self) -> f32 {
        for half in [16, 8, 4, 2, 1] {
            for lane in 0..half {
                self.0[lane] += self.0[lane + half];
            }
        }
        self.0[0]
    }
}

/// A net's parameters, or their gradient, by plane.
pub(super) struct Planes {
    planes: Vec<[Block; ROWS]>,
    output_bias: f32,
}

impl Planes {
    /// `flat` is in the order that `Network::quantise` takes.
    pub(super) fn new(flat: &[f32]) -> Self {
        let (blocks, rest) = flat.as_chunks::<LANES>();
        let mut net = Self::zeros(blocks.len() / ROWS);
        for (row, blocks) in blocks.chunks(net.planes.len()).enumerate() {
            for (plane, block) in net.planes.iter_mut().zip(blocks) {
                plane[row] = Block(*block);
            }
        }
        net.output_bias = rest[0];
        net
    }

    fn zeros(planes: usize) -> Self {
        Self { planes: vec![[Block::ZERO; ROWS]; planes], output_bias: 0.0 }
    }

    fn flatten(&self) -> Vec<f32> {
        let mut flat = Vec::with_capacity(self.planes.len() * ROWS * LANES + 1);
        for row in 0..ROWS {
            self.planes.iter().for_each(|plane| flat.extend_from_slice(&plane[row].0));
        }
        flat.push(self.output_bias);
        flat
    }

    /// The sum of the positions' squared errors.
    pub(super) fn loss(&self, stretches: &[Stretch], blend: Blend) -> f32 {
        self.pass(stretches, blend, None)
    }

    /// What `stretches` add to the mean loss of a batch of `positions`.
    pub(super) fn slope(&self, stretches: &[Stretch], blend: Blend, positions: usize) -> Slope {
        let (mut gradient, share) = (Self::zeros(self.planes.len()), 1.0 / positions as f32);
        let loss = share * self.pass(stretches, blend, Some((&mut gradient, share)));
        Slope { loss, gradient: gradient.flatten() }
    }

    fn pass(
        &self,
        stretches: &[Stretch],
        blend: Blend,
        mut gradient: Option<(&mut Self, f32)>,
    ) -> f32 {
        let mut activations = vec![[[Block::ZERO; 2]; GROUP]; self.planes.len()];
        let (mut group, simd, mut loss) = (Group::default(), Simd::best(), 0.0);
        for stretches in stretches.chunks(GROUP / stretch::LENGTH) {
            simd.run(
                #[inline(always)]
                || group.refill(stretches, blend),
            );
            let mut outputs = [self.output_bias; GROUP];
            for (plane, activations) in self.planes.iter().zip(&mut activations) {
                simd.run(
                    #[inline(always)]
                    || forward(plane, &group, activations, &mut outputs),
                );
            }
            let mut slopes = [0.0; GROUP];
            for ((example, output), slope) in group.examples.iter().zip(outputs).zip(&mut slopes) {
                let predicted = sigmoid(output);
                let error = predicted - example.target;
                loss += error * error;
                *slope = 2.0 * error * predicted * (1.0 - predicted);
            }

            let Some((gradient, share)) = &mut gradient else { continue };
            let slopes = slopes.map(|slope| slope * *share);
            gradient.output_bias += slopes.iter().sum::<f32>();
            let planes = self.planes.iter().zip(&mut gradient.planes);
            for ((plane, gradient), activations) in planes.zip(&activations) {
                simd.run(
                    #[inline(always)]
                    || backward(plane, &group, activations, &slopes, gradient),
                );
            }
        }
        loss
    }
}

/// The rows of the output weights that White's sums and Black's meet.
#[inline(always)]
fn output_rows(mover: Color) -> [usize; 2] {
    [OUTPUT + mover as usize, OUTPUT + !mover as usize]
}

/// Notes one plane's clipped sums for each example, and adds its part to each output.
#[inline(always)]
fn forward(
    plane: &[Block; ROWS],
    group: &Group,
    activations: &mut [[Block; 2]; GROUP],
    outputs: &mut [f32; GROUP],
) {
    let mut sums = [Block::ZERO; 2];
    for ((example, activations), output) in group.examples.iter().zip(activations).zip(outputs) {
        if example.fresh {
            sums = [plane[BIAS]; 2];
        }
        for change in &group.changes[example.changes.0..example.changes.1] {
            sums[0].add_times(&plane[usize::from(change.inputs[0])], change.sign);
            sums[1].add_times(&plane[usize::from(change.inputs[1])], change.sign);
        }
        let (mut parts, rows) = (Block::ZERO, output_rows(example.mover));
        for side in 0..2 {
            for lane in 0..LANES {
                let active = sums[side].0[lane].clamp(0.0, 1.0);
                activations[side].0[lane] = active;
                parts.0[lane] += active * active * plane[rows[side]].0[lane];
            }
        }
        *output += parts.total();
    }
}

/// Adds to one plane's `gradient`, given the loss's `slopes` by each example's output. A change
/// reaches every later position of its stretch, so it gets the sum of their slopes.
#[inline(always)]
fn backward(
    plane: &[Block; ROWS],
    group: &Group,
    activations: &[[Block; 2]; GROUP],
    slopes: &[f32; GROUP],
    gradient: &mut [Block; ROWS],
) {
    let mut by_sum = [Block::ZERO; 2];
    for ((example, activations), slope) in group.examples.iter().zip(activations).zip(slopes).rev()
    {
        let rows = output_rows(example.mover);
        for side in 0..2 {
            let (activations, weights) = (activations[side].0, plane[rows[side]].0);
            let mut by_weight = Block::ZERO;
            for lane in 0..LANES {
                let active = activations[lane];
                by_weight.0[lane] = slope * active * active;
                let unclipped = if active < 1.0 { active } else { 0.0 };
                by_sum[side].0[lane] += 2.0 * slope * unclipped * weights[lane];
            }
            gradient[rows[side]].add(&by_weight);
        }
        for change in &group.changes[example.changes.0..example.changes.1] {
            gradient[usize::from(change.inputs[0])].add_times(&by_sum[0], change.sign);
            gradient[usize::from(change.inputs[1])].add_times(&by_sum[1], change.sign);
        }
        if example.fresh {
            gradient[BIAS].add(&by_sum[0]);
            gradient[BIAS].add(&by_sum[1]);
            by_sum = [Block::ZERO; 2];
        }
    }
}
