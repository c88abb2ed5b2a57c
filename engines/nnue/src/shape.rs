//! A net's shape as data: its sizes, its scales, and the tensors that follow from them.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::limits::{MAX_WIDTH, WIDTH_STEP};
use crate::{KingBuckets, NetError};

/// The integer that stands for 1.0 in the plain net's first layer.
pub const QA: i32 = 255;
/// The integer that stands for 1.0 in the plain net's output weights.
pub const QB: i32 = 64;
/// Centipawns for one unit of the plain net's output.
pub const SCALE: i32 = 400;

/// The number of inputs in a king bucket: two colours, six pieces, 64 squares.
pub const INPUTS: usize = 768;

pub(crate) const PLAIN_WIDTH: usize = 128;
/// A file of this many values is still under the 32 MiB that any net may have.
const MAX_VALUES: usize = 16_000_000;

/// What a neuron gives for its accumulator.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Activation {
    /// The square of the clipped ReLU.
    #[default]
    #[serde(alias = "SCReLU")]
    Screlu,
    /// The ReLU, clipped at 1.
    #[serde(alias = "CReLU")]
    Crelu,
}

/// The architecture of a net. The default is the plain 768→2×128→1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Shape {
    /// Neurons for each side.
    pub width: usize,
    /// Whether the files are reversed for a side whose king is on e to h.
    pub mirrored: bool,
    /// Which first layer a side uses.
    pub king_buckets: KingBuckets,
    /// How many outputs there are. The number of pieces chooses one.
    pub output_buckets: usize,
    /// What a neuron gives for its accumulator.
    pub activation: Activation,
    /// The integer that stands for 1.0 in the first layer.
    pub qa: i32,
    /// The integer that stands for 1.0 in the output weights.
    pub qb: i32,
    /// Centipawns for one unit of the output.
    pub scale: i32,
}

impl Default for Shape {
    fn default() -> Self {
        Self::plain(PLAIN_WIDTH)
    }
}

/// Something for each of a net's tensors.
#[derive(Debug, Clone, Copy)]
pub struct Tensors<T> {
    /// `[king bucket][input][neuron]`.
    pub input_weights: T,
    /// `[neuron]`.
    pub input_biases: T,
    /// `[output bucket][the side to move, then the other][neuron]`.
    pub output_weights: T,
    /// `[output bucket]`.
    pub output_biases: T,
}

impl<T> Tensors<T> {
    /// In the order of a file.
    pub fn in_order(self) -> [T; 4] {
        [self.input_weights, self.input_biases, self.output_weights, self.output_biases]
    }
}

impl Shape {
    /// The numbers of output buckets that a shape may have.
    pub const OUTPUT_BUCKETS: RangeInclusive<i64> = 1..=32;
    /// What `qa` and `qb` may be.
    pub const QUANTISATIONS: RangeInclusive<i64> = 16..=1024;
    /// What `scale` may be.
    pub const SCALES: RangeInclusive<i64> = 1..=10_000;

    /// 768→2×`width`→1, with SCReLU and bullet's usual scales.
    pub fn plain(width: usize) -> Self {
        Self {
            width,
            mirrored: false,
            king_buckets: KingBuckets::default(),
            output_buckets: 1,
            activation: Activation::Screlu,
            qa: QA,
            qb: QB,
            scale: SCALE,
        }
    }

    /// Whether the width says all that there is to say.
    pub fn is_plain(&self) -> bool {
        *self == Self::plain(self.width)
    }

    /// Says why the engine cannot play a net of this shape, if it cannot.
    pub fn check(&self) -> Result<(), NetError> {
        let width = self.width;
        if !(WIDTH_STEP..=MAX_WIDTH).contains(&width) || !width.is_multiple_of(WIDTH_STEP) {
            return Err(NetError::Width(width));
        }
        for (name, value, range) in [
            ("output_buckets", self.output_buckets as i64, Self::OUTPUT_BUCKETS),
            ("qa", self.qa.into(), Self::QUANTISATIONS),
            ("qb", self.qb.into(), Self::QUANTISATIONS),
            ("scale", self.scale.into(), Self::SCALES),
        ] {
            if !range.contains(&value) {
                let (least, most) = range.into_inner();
                return Err(NetError::Shape(format!(
                    "{name} is from {least} to {most}, not {value}"
                )));
            }
        }
        let squares = self.king_buckets.table().len();
        let (kind, needed) = if self.mirrored { ("is", 32) } else { ("is not", 64) };
        if ![0, needed].contains(&squares) {
            return Err(NetError::Shape(format!(
                "king_buckets has {squares} numbers, and a net that {kind} mirrored needs {needed}"
            )));
        }
        if self.value_count() > MAX_VALUES {
            return Err(NetError::Shape(format!(
                "a net has at most {MAX_VALUES} weights, and {self} has {}",
                self.value_count()
            )));
        }
        Ok(())
    }

    /// The inputs of all the king buckets.
    pub fn inputs(&self) -> usize {
        self.king_buckets.count() * INPUTS
    }

    /// How many values each tensor has.
    #[doc(hidden)]
    pub fn sizes(&self) -> Tensors<usize> {
        Tensors {
            input_weights: self.inputs() * self.width,
            input_biases: self.width,
            output_weights: self.output_buckets * 2 * self.width,
            output_biases: self.output_buckets,
        }
    }

    /// How many values they have together.
    pub fn value_count(&self) -> usize {
        self.sizes().in_order().iter().sum()
    }

    /// Cuts [`Shape::value_count`] values into the tensors.
    #[doc(hidden)]
    pub fn split<'v, T>(&self, values: &'v [T]) -> Tensors<&'v [T]> {
        let sizes = self.sizes();
        let (input_weights, rest) = values.split_at(sizes.input_weights);
        let (input_biases, rest) = rest.split_at(sizes.input_biases);
        let (output_weights, output_biases) = rest.split_at(sizes.output_weights);
        Tensors { input_weights, input_biases, output_weights, output_biases }
    }

    /// For each value in turn, the integer that stands for 1.0.
    pub(crate) fn quantisations(&self) -> impl Iterator<Item = f32> + use<> {
        let ones = [self.qa, self.qa, self.qb, self.qa * self.qb];
        let tensors = ones.into_iter().zip(self.sizes().in_order());
        tensors.flat_map(|(one, size)| std::iter::repeat_n(one as f32, size))
    }

    /// Such as `768×4→2×256→1×8, mirrored`, for four king buckets and eight output buckets.
    #[doc(hidden)]
    pub fn layers(&self) -> String {
        let times = |count: usize| if count > 1 { format!("×{count}") } else { String::new() };
        let kings = times(self.king_buckets.count());
        let outputs = times(self.output_buckets);
        let mirrored = if self.mirrored { ", mirrored" } else { "" };
        format!("{INPUTS}{kings}→2×{}→1{outputs}{mirrored}", self.width)
    }

    /// The time that the engine takes for a node with this shape, in percent of the plain net's. It is
    /// a fit to measurements and not one itself, so that a match at equal cost can be replayed.
    #[doc(hidden)]
    pub fn cost_percent(&self) -> u32 {
        const WITHOUT_A_NET: usize = 84;
        const PER_128_NEURONS: usize = 16;
        const FOR_REFRESHES: usize = 2;
        let refreshes = usize::from(self.mirrored) + usize::from(self.king_buckets.count() > 1);
        let per_128_neurons = PER_128_NEURONS + refreshes * FOR_REFRESHES;
        (WITHOUT_A_NET + per_128_neurons * self.width / PLAIN_WIDTH) as u32
    }
}

/// The layers, and then whatever else differs from the plain net.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.layers())?;
        if self.activation == Activation::Crelu {
            f.write_str(", CReLU")?;
        }
        let scales = [("QA", self.qa, QA), ("QB", self.qb, QB), ("scale", self.scale, SCALE)];
        let mut unusual = scales.into_iter().filter(|(_, value, usual)| value != usual);
        unusual.try_for_each(|(name, value, _)| write!(f, ", {name} {value}"))
    }
}
