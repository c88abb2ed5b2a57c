//! The fused pass over a batch: sparse first layer, squared clipped ReLU, output, loss, and back.
//!
//! The neurons are cut into planes of 32, and a group of positions goes through one plane at a time,
//! so that the rows in use stay in the nearest cache.

use arrayvec::ArrayVec;
use cozy_chess::Color;
use pawl_alphabeta::Simd;
use pawl_alphabeta::nnue::{INPUTS, input};
use pawl_games::chess::LabelledPosition;

use crate::fused::Slope;
use crate::target::sigmoid;

const LANES: usize = 32;
const GROUP: usize = 128;
const MAX_MEN: usize = 32;
/// A plane has a row for each input, then these, in the order of the flat parameters.
const BIAS: usize = INPUTS;
const OUTPUT: [usize; 2] = [INPUTS + 1, INPUTS + 2];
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
    fn total(mut self) -> f32 {
        for half in [16, 8, 4, 2, 1] {
            for lane in 0..half {
                self.0[lane] += self.0[lane + half];
            }
        }
        self.0[0]
    }
}

/// A position as the net sees it.
pub(super) struct Example {
    /// For each man, the input that the mover sees and the one that the opponent sees.
    pub(super) inputs: ArrayVec<[u16; 2], MAX_MEN>,
    pub(super) target: f32,
}

impl Example {
    /// A `mirrored` position has its files reversed, which changes nothing but castling.
    #[inline(always)]
    pub(super) fn new(position: &LabelledPosition, target: f32, mirrored: bool) -> Self {
        let flip = if mirrored { 7 } else { 0 };
        let mut inputs = ArrayVec::new();
        for (owner, piece, square) in position.men() {
            let seen_by = |viewer| (input(viewer, owner, piece, square) ^ flip) as u16;
            inputs.push([seen_by(Color::White), seen_by(Color::Black)]);
        }
        Self { inputs, target }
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

    /// The sum of the examples' squared errors.
    pub(super) fn loss<T>(&self, items: &[T], example: impl Fn(&T) -> Example) -> f32 {
        self.pass(items, example, None)
    }

    /// What `items` add to the mean loss of a batch of `batch_size`.
    pub(super) fn slope<T>(
        &self,
        items: &[T],
        example: impl Fn(&T) -> Example,
        batch_size: usize,
    ) -> Slope {
        let (mut gradient, share) = (Self::zeros(self.planes.len()), 1.0 / batch_size as f32);
        let loss = share * self.pass(items, example, Some((&mut gradient, share)));
        Slope { loss, gradient: gradient.flatten() }
    }

    fn pass<T>(
        &self,
        items: &[T],
        example: impl Fn(&T) -> Example,
        mut gradient: Option<(&mut Self, f32)>,
    ) -> f32 {
        let mut group = Vec::with_capacity(GROUP);
        let mut activations = vec![[[Block::ZERO; 2]; GROUP]; self.planes.len()];
        let (simd, mut loss) = (Simd::best(), 0.0);
        for items in items.chunks(GROUP) {
            group.clear();
            group.extend(items.iter().map(&example));
            // With equal lengths side by side, the CPU predicts where each inner loop ends.
            let mut order: ArrayVec<&Example, GROUP> = group.iter().collect();
            order.sort_unstable_by_key(|example| example.inputs.len());

            let mut outputs = [self.output_bias; GROUP];
            for (plane, activations) in self.planes.iter().zip(&mut activations) {
                simd.run(
                    #[inline(always)]
                    || forward(plane, &order, activations, &mut outputs),
                );
            }
            let mut slopes = [0.0; GROUP];
            for ((example, output), slope) in order.iter().zip(outputs).zip(&mut slopes) {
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
                    || backward(plane, &order, activations, &slopes, gradient),
                );
            }
        }
        loss
    }
}

/// Notes one plane's clipped sums for each example, and adds its part to each output.
#[inline(always)]
fn forward(
    plane: &[Block; ROWS],
    examples: &[&Example],
    activations: &mut [[Block; 2]; GROUP],
    outputs: &mut [f32; GROUP],
) {
    for ((example, activations), output) in examples.iter().zip(activations).zip(outputs) {
        let mut sums = [plane[BIAS]; 2];
        for inputs in &example.inputs {
            sums[0].add(&plane[usize::from(inputs[0])]);
            sums[1].add(&plane[usize::from(inputs[1])]);
        }
        let mut parts = Block::ZERO;
        for side in 0..2 {
            for lane in 0..LANES {
                let active = sums[side].0[lane].clamp(0.0, 1.0);
                activations[side].0[lane] = active;
                parts.0[lane] += active * active * plane[OUTPUT[side]].0[lane];
            }
        }
        *output += parts.total();
    }
}

/// Adds to one plane's `gradient`, given the loss's `slopes` by each example's output.
#[inline(always)]
fn backward(
    plane: &[Block; ROWS],
    examples: &[&Example],
    activations: &[[Block; 2]; GROUP],
    slopes: &[f32; GROUP],
    gradient: &mut [Block; ROWS],
) {
    for ((example, activations), slope) in examples.iter().zip(activations).zip(slopes) {
        let mut by_sum = [Block::ZERO; 2];
        for side in 0..2 {
            let (activations, weights) = (activations[side].0, plane[OUTPUT[side]].0);
            let mut by_weight = Block::ZERO;
            for lane in 0..LANES {
                let active = activations[lane];
                by_weight.0[lane] = slope * active * active;
                let unclipped = if active < 1.0 { active } else { 0.0 };
                by_sum[side].0[lane] = 2.0 * slope * unclipped * weights[lane];
            }
            gradient[OUTPUT[side]].add(&by_weight);
            gradient[BIAS].add(&by_sum[side]);
        }
        for inputs in &example.inputs {
            gradient[usize::from(inputs[0])].add(&by_sum[0]);
            gradient[usize::from(inputs[1])].add(&by_sum[1]);
        }
    }
}
