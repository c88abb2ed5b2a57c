//! A net in the integers that the engine plays with.

use aligned_vec::{ABox, AVec, ConstAlign};

use crate::limits::BLOCK;
use crate::{Activation, INPUTS, NetError, Shape};

const CACHE_LINE: usize = 64;
const MAX_PIECES: usize = 32;

/// Numbers that start on a cache line, so that no vector load straddles two.
pub(crate) type Aligned = ABox<[i16], ConstAlign<CACHE_LINE>>;

pub(crate) fn aligned(values: impl IntoIterator<Item = i16>) -> Aligned {
    AVec::from_iter(CACHE_LINE, values).into_boxed_slice()
}

/// A quantised net that no position can make overflow.
#[derive(Debug, PartialEq, Eq)]
pub struct Network {
    pub(crate) shape: Shape,
    /// A row of the width for each input, and one of zeros for no input.
    pub(crate) input_weights: Aligned,
    pub(crate) input_biases: Aligned,
    pub(crate) output_weights: Aligned,
    pub(crate) output_biases: Vec<i16>,
}

impl Network {
    /// How many parameters a plain net of `width` has, if that is a width that the engine can run.
    pub fn value_count(width: usize) -> Result<usize, NetError> {
        let shape = Shape::plain(width);
        shape.check().map(|()| shape.value_count())
    }

    /// Rounds a plain net's trained parameters: input weights, input biases, output weights, output bias.
    pub fn quantise(width: usize, parameters: &[f32]) -> Result<Self, NetError> {
        Self::from_floats(Shape::plain(width), parameters)
    }

    /// The same for any shape.
    pub fn from_floats(shape: Shape, parameters: &[f32]) -> Result<Self, NetError> {
        check_count(&shape, parameters.len())?;
        let values = (parameters.iter().zip(shape.quantisations()))
            .map(|(value, one)| quantise(value * one, "weights"))
            .collect::<Result<Vec<_>, _>>()?;
        Self::from_values(shape, &values)
    }

    /// The parameters as floats, in the order that [`Network::quantise`] takes.
    pub fn dequantise(&self) -> Vec<f32> {
        let scaled = self.values().into_iter().zip(self.shape.quantisations());
        scaled.map(|(value, one)| f32::from(value) / one).collect()
    }

    /// The number of neurons that each side has.
    pub fn width(&self) -> usize {
        self.shape.width
    }

    /// Its architecture.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Takes integers in the order of a file, and checks that no position can make them overflow.
    #[doc(hidden)]
    pub fn from_values(shape: Shape, values: &[i16]) -> Result<Self, NetError> {
        check_count(&shape, values.len())?;
        let tensors = shape.split(values);
        let no_input = std::iter::repeat_n(0, shape.width);
        let network = Self {
            input_weights: aligned(tensors.input_weights.iter().copied().chain(no_input)),
            input_biases: aligned(tensors.input_biases.iter().copied()),
            output_weights: aligned(tensors.output_weights.iter().copied()),
            output_biases: tensors.output_biases.to_vec(),
            shape,
        };
        network.check_accumulators()?;
        network.check_output()?;
        Ok(network)
    }

    pub(crate) fn values(&self) -> Vec<i16> {
        let input_weights = &self.input_weights[..self.shape.sizes().input_weights];
        [input_weights, &self.input_biases, &self.output_weights, &self.output_biases].concat()
    }

    /// A neuron sums its bias and one weight for each piece on the board, in 16 bits.
    fn check_accumulators(&self) -> Result<(), NetError> {
        let width = self.shape.width;
        let size = |weight: &i16| i32::from(*weight).abs();
        for bucket in self.input_weights.chunks_exact(INPUTS * width) {
            for (neuron, bias) in self.input_biases.iter().enumerate() {
                let mut sizes: Vec<i32> =
                    bucket[neuron..].iter().step_by(width).map(size).collect();
                let (_, _, largest) = sizes.select_nth_unstable(INPUTS - MAX_PIECES - 1);
                if largest.iter().sum::<i32>() + size(bias) > i16::MAX.into() {
                    return Err(NetError::Overflow("first layer"));
                }
            }
        }
        Ok(())
    }

    /// The sum of each block of neurons must fit in 32 bits. With SCReLU, an activation times its
    /// weight must also fit in 16.
    fn check_output(&self) -> Result<(), NetError> {
        let qa = self.shape.qa;
        let is_squared = self.shape.activation == Activation::Screlu;
        let largest_activation = if is_squared { qa * qa } else { qa };
        let fits = |block: &[i16]| {
            let weights = || block.iter().map(|&weight| i32::from(weight));
            let positive: i32 = weights().filter(|&weight| weight > 0).sum();
            let negative: i32 = weights().filter(|&weight| weight < 0).sum();
            positive.max(-negative).checked_mul(largest_activation).is_some()
                && (!is_squared || weights().all(|weight| i16::try_from(weight * qa).is_ok()))
        };
        let mut blocks =
            self.output_weights.chunks(self.shape.width).flat_map(|side| side.chunks(BLOCK));
        if blocks.all(fits) { Ok(()) } else { Err(NetError::Overflow("output layer")) }
    }
}

fn check_count(shape: &Shape, count: usize) -> Result<(), NetError> {
    shape.check()?;
    let [found, expected] = [count, shape.value_count()].map(|count| count * size_of::<i16>());
    if found == expected { Ok(()) } else { Err(NetError::Length { found, expected }) }
}

/// Rounds a trained weight to the integer that the engine uses. An error calls it `what`.
pub fn quantise(value: f32, what: &'static str) -> Result<i16, NetError> {
    if !value.is_finite() {
        return Err(NetError::NotFinite);
    }
    i16::try_from(value.round() as i32).map_err(|_| NetError::Overflow(what))
}
