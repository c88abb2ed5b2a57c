//! The fused pass over a batch: sparse first layer, activation, output, loss, and back.
//!
//! The neurons are cut into planes of 32, and a group of positions goes through one plane at a time,
//! so that the rows in use stay in the nearest cache.

use pawl_alphabeta::Simd;
use pawl_nnue::{Activation, Shape};

use super::sequence::{self, Example, Group, Sequence};
use crate::fused::LossGradient;
use crate::target::{Blend, logit_scale, sigmoid};

const LANES: usize = 32;
/// The most positions in a group.
const GROUP: usize = 128;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([f32; LANES]);

impl Block {
    const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    fn add_times<const FMA: bool>(&mut self, other: &Self, factor: f32) {
        for lane in 0..LANES {
            self.0[lane] = multiply_add::<FMA>(factor, other.0[lane], self.0[lane]);
        }
    }

    #[inline(always)]
    fn clipped(mut self) -> Self {
        for value in &mut self.0 {
            *value = value.clamp(0.0, 1.0);
        }
        self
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

/// Without the instruction, `mul_add` would be a slow call.
#[inline(always)]
fn multiply_add<const FMA: bool>(a: f32, b: f32, sum: f32) -> f32 {
    if FMA { a.mul_add(b, sum) } else { a * b + sum }
}

/// A net's parameters, or their gradient, by plane. A plane has a row for each input, one for the
/// biases, and two for each output bucket, in the order of the flat parameters.
pub(super) struct Planes<'s> {
    shape: &'s Shape,
    planes: Vec<Vec<Block>>,
    output_biases: Vec<f32>,
}

impl<'s> Planes<'s> {
    /// `flat` is in the order of the shape's tensors.
    pub(super) fn new(shape: &'s Shape, flat: &[f32]) -> Self {
        let (rows, output_biases) = flat.split_at(flat.len() - shape.output_buckets);
        let (blocks, _) = rows.as_chunks::<LANES>();
        let count = shape.width / LANES;
        let plane = |first| blocks[first..].iter().step_by(count).copied().map(Block).collect();
        Self { shape, planes: (0..count).map(plane).collect(), output_biases: output_biases.into() }
    }

    fn zeros_like(&self) -> Self {
        Self {
            shape: self.shape,
            planes: self.planes.iter().map(|plane| vec![Block::ZERO; plane.len()]).collect(),
            output_biases: vec![0.0; self.output_biases.len()],
        }
    }

    fn flatten(&self) -> Vec<f32> {
        let mut flat = Vec::with_capacity(self.shape.value_count());
        for row in 0..self.planes[0].len() {
            self.planes.iter().for_each(|plane| flat.extend_from_slice(&plane[row].0));
        }
        flat.extend(&self.output_biases);
        flat
    }

    /// The sum of the positions' squared errors.
    pub(super) fn loss(&self, sequences: &[Sequence], blend: Blend) -> f32 {
        self.pass(sequences, blend, None)
    }

    /// What `sequences` add to the mean loss of a batch of `positions`.
    pub(super) fn gradient(
        &self,
        sequences: &[Sequence],
        blend: Blend,
        positions: usize,
    ) -> LossGradient {
        let mut gradient = self.zeros_like();
        let share = 1.0 / positions as f32;
        let loss = share * self.pass(sequences, blend, Some((&mut gradient, share)));
        LossGradient { loss, gradient: gradient.flatten() }
    }

    fn pass(
        &self,
        sequences: &[Sequence],
        blend: Blend,
        gradient: Option<(&mut Self, f32)>,
    ) -> f32 {
        let has_fma = Simd::best().lanes() > 4 || cfg!(target_arch = "aarch64");
        match (has_fma, self.shape.activation == Activation::Screlu) {
            (true, true) => self.pass_with::<true, true>(sequences, blend, gradient),
            (true, false) => self.pass_with::<true, false>(sequences, blend, gradient),
            (false, true) => self.pass_with::<false, true>(sequences, blend, gradient),
            (false, false) => self.pass_with::<false, false>(sequences, blend, gradient),
        }
    }

    fn pass_with<const FMA: bool, const SQUARED: bool>(
        &self,
        sequences: &[Sequence],
        blend: Blend,
        mut gradient: Option<(&mut Self, f32)>,
    ) -> f32 {
        let simd = Simd::best();
        let bias_row = self.shape.inputs();
        let scale = logit_scale(self.shape);
        let mut clipped = vec![[[Block::ZERO; 2]; GROUP]; self.planes.len()];
        let mut group = Group::default();
        let mut loss = 0.0;
        for sequences in sequences.chunks(GROUP / sequence::LENGTH) {
            simd.run(
                #[inline(always)]
                || group.refill(self.shape, sequences, blend),
            );
            let mut outputs = [Block::ZERO; GROUP];
            for (plane, clipped) in self.planes.iter().zip(&mut clipped) {
                let kernel = Kernel::<FMA, SQUARED> { plane, bias_row, group: &group };
                simd.run(
                    #[inline(always)]
                    || {
                        kernel.first_layer(clipped);
                        kernel.output_layer(clipped, &mut outputs);
                    },
                );
            }
            let mut output_gradients = [0.0; GROUP];
            for ((example, output), output_gradient) in
                group.examples.iter().zip(&outputs).zip(&mut output_gradients)
            {
                let predicted =
                    sigmoid(scale * (output.total() + self.output_biases[example.output_bucket]));
                let error = predicted - example.target;
                loss += error * error;
                *output_gradient = 2.0 * scale * error * predicted * (1.0 - predicted);
            }

            let Some((gradient, share)) = &mut gradient else { continue };
            for (example, output_gradient) in group.examples.iter().zip(&mut output_gradients) {
                *output_gradient *= *share;
                gradient.output_biases[example.output_bucket] += *output_gradient;
            }
            let planes = self.planes.iter().zip(&mut gradient.planes);
            for ((plane, gradient), clipped) in planes.zip(&clipped) {
                let kernel = Kernel::<FMA, SQUARED> { plane, bias_row, group: &group };
                simd.run(
                    #[inline(always)]
                    || kernel.backward(clipped, &output_gradients, gradient),
                );
            }
        }
        loss
    }
}

/// One group's way through one plane. The activation is `SQUARED` for SCReLU.
struct Kernel<'k, const FMA: bool, const SQUARED: bool> {
    plane: &'k [Block],
    bias_row: usize,
    group: &'k Group,
}

impl<const FMA: bool, const SQUARED: bool> Kernel<'_, FMA, SQUARED> {
    /// The row of the output weights that the accumulator of White (0) or of Black (1) meets.
    #[inline(always)]
    fn output_row(&self, example: &Example, side: usize) -> usize {
        self.bias_row + 1 + 2 * example.output_bucket + (side ^ example.side_to_move as usize)
    }

    #[inline(always)]
    fn activation(clipped: f32) -> f32 {
        if SQUARED { clipped * clipped } else { clipped }
    }

    #[inline(always)]
    fn derivative(clipped: f32) -> f32 {
        match SQUARED {
            true if clipped < 1.0 => clipped + clipped,
            false if 0.0 < clipped && clipped < 1.0 => 1.0,
            _ => 0.0,
        }
    }

    /// Stores each example's accumulators, clipped.
    #[inline(always)]
    fn first_layer(&self, clipped: &mut [[Block; 2]; GROUP]) {
        let Self { plane, group, .. } = *self;
        let mut white = Block::ZERO;
        let mut black = Block::ZERO;
        for (example, clipped) in group.examples.iter().zip(clipped) {
            if example.fresh {
                white = plane[self.bias_row];
                black = white;
            }
            for change in &group.changes[example.changes.0..example.changes.1] {
                white.add_times::<FMA>(&plane[usize::from(change.inputs[0])], change.sign);
                black.add_times::<FMA>(&plane[usize::from(change.inputs[1])], change.sign);
            }
            *clipped = [white.clipped(), black.clipped()];
        }
    }

    /// Adds the plane's part to each example's output, lane by lane. Summing the lanes here too would
    /// keep the compiler from vectorising.
    #[inline(always)]
    fn output_layer(&self, clipped: &[[Block; 2]; GROUP], outputs: &mut [Block; GROUP]) {
        for ((example, clipped), output) in self.group.examples.iter().zip(clipped).zip(outputs) {
            let mut sum = *output;
            for (side, clipped) in clipped.iter().enumerate() {
                let weights = &self.plane[self.output_row(example, side)];
                for lane in 0..LANES {
                    let activation = Self::activation(clipped.0[lane]);
                    sum.0[lane] = multiply_add::<FMA>(activation, weights.0[lane], sum.0[lane]);
                }
            }
            *output = sum;
        }
    }

    /// Adds to the plane's `gradient`, given the loss's gradient by each example's output. A change
    /// reaches every later position of its sequence, so it gets the sum of their gradients.
    #[inline(always)]
    fn backward(
        &self,
        clipped: &[[Block; 2]; GROUP],
        output_gradients: &[f32; GROUP],
        gradient: &mut [Block],
    ) {
        let Self { plane, group, .. } = *self;
        let mut by_white = Block::ZERO;
        let mut by_black = Block::ZERO;
        for ((example, clipped), &output_gradient) in
            group.examples.iter().zip(clipped).zip(output_gradients).rev()
        {
            let row = self.output_row(example, 0);
            Self::through_output(
                clipped[0],
                plane[row],
                output_gradient,
                &mut gradient[row],
                &mut by_white,
            );
            let row = self.output_row(example, 1);
            Self::through_output(
                clipped[1],
                plane[row],
                output_gradient,
                &mut gradient[row],
                &mut by_black,
            );
            for change in &group.changes[example.changes.0..example.changes.1] {
                gradient[usize::from(change.inputs[0])].add_times::<FMA>(&by_white, change.sign);
                gradient[usize::from(change.inputs[1])].add_times::<FMA>(&by_black, change.sign);
            }
            if example.fresh {
                by_white.add_times::<FMA>(&by_black, 1.0);
                gradient[self.bias_row].add_times::<FMA>(&by_white, 1.0);
                by_white = Block::ZERO;
                by_black = Block::ZERO;
            }
        }
    }

    /// Adds one side's part of an example to the gradients by its output weights and its accumulator.
    #[inline(always)]
    fn through_output(
        clipped: Block,
        weights: Block,
        output_gradient: f32,
        by_weights: &mut Block,
        by_accumulator: &mut Block,
    ) {
        for lane in 0..LANES {
            let clipped = clipped.0[lane];
            by_weights.0[lane] =
                multiply_add::<FMA>(output_gradient, Self::activation(clipped), by_weights.0[lane]);
            let by_clipped = output_gradient * weights.0[lane];
            by_accumulator.0[lane] =
                multiply_add::<FMA>(by_clipped, Self::derivative(clipped), by_accumulator.0[lane]);
        }
    }
}
