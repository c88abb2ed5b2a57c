//! The NNUE evaluation: 768 → 2×width → 1, with squared clipped ReLU, in 16-bit integers.
//!
//! Both sides see the board through the same first layer, each from its own side. The scales and
//! the order of the weights are bullet's.

mod accumulators;
mod aligned;

use cozy_chess::{Color, Piece, Square};

pub(crate) use accumulators::Accumulators;
use aligned::Aligned;

use crate::NetError;
use crate::net::quantise;

/// The number of inputs: two colours, six pieces, 64 squares.
pub const INPUTS: usize = 768;
/// The integer that stands for 1.0 in the first layer.
pub const QA: i32 = 255;
/// The integer that stands for 1.0 in the output weights.
pub const QB: i32 = 64;
/// Centipawns for one unit of the net's output.
pub const SCALE: i32 = 400;

/// A width is a multiple of this.
pub(crate) const WIDTH_STEP: usize = 32;
pub(crate) const MAX_WIDTH: usize = 2048;
const MAX_MEN: usize = 32;

/// The input that is on when `viewer` sees `owner`'s `piece` on `square`.
#[inline(always)]
pub const fn input(viewer: Color, owner: Color, piece: Piece, square: Square) -> usize {
    384 * (owner as usize ^ viewer as usize)
        + 64 * piece as usize
        + square.relative_to(viewer) as usize
}

/// A quantised net that no position can make overflow.
#[derive(Debug, PartialEq, Eq)]
pub struct Network {
    width: usize,
    /// A row of `width` for each input, and one of zeros for no input.
    input_weights: Aligned,
    input_biases: Aligned,
    /// `width` for the side to move, then `width` for its opponent.
    output_weights: Aligned,
    output_bias: i16,
}

impl Network {
    /// How many parameters a net of `width` has, if that is a width that the engine can run.
    pub fn value_count(width: usize) -> Result<usize, NetError> {
        if (WIDTH_STEP..=MAX_WIDTH).contains(&width) && width.is_multiple_of(WIDTH_STEP) {
            Ok((INPUTS + 3) * width + 1)
        } else {
            Err(NetError::Width(width))
        }
    }

    /// Rounds trained parameters: input weights, input biases, output weights, output bias.
    pub fn quantise(width: usize, parameters: &[f32]) -> Result<Self, NetError> {
        let values = (parameters.iter().zip(Self::scales(width)))
            .map(|(value, scale)| quantise(value * scale, "weights"))
            .collect::<Result<Vec<_>, _>>()?;
        Self::from_values(width, &values)
    }

    /// The parameters as floats, in the order that [`Network::quantise`] takes.
    pub fn dequantise(&self) -> Vec<f32> {
        let scaled = self.values().into_iter().zip(Self::scales(self.width));
        scaled.map(|(value, scale)| f32::from(value) / scale).collect()
    }

    /// The number of neurons that each side has.
    pub fn width(&self) -> usize {
        self.width
    }

    fn scales(width: usize) -> impl Iterator<Item = f32> {
        let first_layer = std::iter::repeat_n(QA, (INPUTS + 1) * width);
        let output = std::iter::repeat_n(QB, 2 * width).chain(std::iter::repeat(QA * QB));
        first_layer.chain(output).map(|scale| scale as f32)
    }

    pub(crate) fn from_values(width: usize, values: &[i16]) -> Result<Self, NetError> {
        let expected = Self::value_count(width)?;
        if values.len() != expected {
            return Err(NetError::Length { found: 2 * values.len(), expected: 2 * expected });
        }
        let (input_weights, rest) = values.split_at(INPUTS * width);
        let (input_biases, rest) = rest.split_at(width);
        let (output_weights, output_bias) = rest.split_at(2 * width);
        let network = Self {
            width,
            input_weights: [input_weights, &vec![0; width]].concat()[..].into(),
            input_biases: input_biases.into(),
            output_weights: output_weights.into(),
            output_bias: output_bias[0],
        };
        network.check_accumulators()?;
        network.check_output()?;
        Ok(network)
    }

    pub(crate) fn values(&self) -> Vec<i16> {
        let bias = [self.output_bias];
        let input_weights = &self.input_weights[..INPUTS * self.width];
        [input_weights, &self.input_biases[..], &self.output_weights[..], &bias].concat()
    }

    /// A neuron sums its bias and one weight for each man on the board, in 16 bits.
    fn check_accumulators(&self) -> Result<(), NetError> {
        let size = |weight: &i16| i32::from(*weight).abs();
        for (neuron, bias) in self.input_biases.iter().enumerate() {
            let mut sizes: Vec<i32> =
                self.input_weights[neuron..].iter().step_by(self.width).map(size).collect();
            let (_, _, largest) = sizes.select_nth_unstable(INPUTS - MAX_MEN);
            if largest.iter().sum::<i32>() + size(bias) > i16::MAX.into() {
                return Err(NetError::Overflow("first layer"));
            }
        }
        Ok(())
    }

    /// An activation times its weight must fit in 16 bits, and the sum of the squares' in 32.
    fn check_output(&self) -> Result<(), NetError> {
        let weights = || self.output_weights.iter().map(|&weight| i32::from(weight));
        let rising: i32 = weights().filter(|&weight| weight > 0).sum();
        let falling: i32 = weights().filter(|&weight| weight < 0).sum();
        let fits = weights().all(|weight| i16::try_from(weight * QA).is_ok())
            && rising.max(-falling).checked_mul(QA * QA).is_some();
        if fits { Ok(()) } else { Err(NetError::Overflow("output layer")) }
    }
}
