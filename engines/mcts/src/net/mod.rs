//! The policy and value net for Janggi. `docs/janggi.md` describes it, and `docs/formats.md` its file.
//!
//! Activations are laid out square by square, with each square's channels side by side.

mod convolution;
mod inference;
mod input;
mod shape;

use std::sync::Arc;

use pawl_games::Rng;

pub use self::convolution::{Convolution, LANES};
pub use self::inference::Inference;
pub use self::input::{PLANES, View};
pub use self::shape::{Block, Head, Layer, Layers, MOVE_CHANNELS, Shape, Trunk, VALUE_CHANNELS};
use crate::Simd;

/// The header is that of any of Pawl's nets: the magic, the version, the kind, and four bytes of shape.
const MAGIC: &[u8; 8] = b"PAWL-NET";
const VERSION: u16 = 1;
const KIND_IN_HEADER: u16 = 3;

/// No weight is further from zero.
pub const MAX_WEIGHT: f32 = 16.0;

/// A net's shape and weights. Clones share them.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    shape: Shape,
    values: Arc<[f32]>,
}

/// Why some bytes or numbers are not a usable net.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum NetError {
    #[error("it is not a net for Janggi")]
    NotANet,
    #[error("it comes from a newer Pawl (format {version}); upgrade to use it")]
    Newer { version: u16 },
    #[error(
        "a net has 1 to {} blocks, a width that is a multiple of 16 up to {}, and a known trunk and head",
        Shape::MAX_BLOCKS,
        Shape::MAX_WIDTH
    )]
    Shape,
    #[error("it holds {found} bytes of weights, not {expected}; it is cut short or damaged")]
    Length { found: usize, expected: usize },
    #[error("a weight is not a number from -{MAX_WEIGHT} to {MAX_WEIGHT}")]
    Weight,
}

impl Network {
    /// What statuses call this kind of net, and its learner.
    pub const KIND: &str = "mcts";
    /// No file of one is larger than this.
    pub const MAX_FILE_BYTES: usize = 32 << 20;

    /// `values` are each layer's weights and then its biases, in the order of [`Shape::layers`].
    pub fn new(shape: Shape, values: Vec<f32>) -> Result<Self, NetError> {
        let (found, expected) = (4 * values.len(), 4 * shape.value_count());
        if found != expected {
            Err(NetError::Length { found, expected })
        } else if values.iter().all(|value| value.abs() <= MAX_WEIGHT) {
            Ok(Self { shape, values: values.into() })
        } else {
            Err(NetError::Weight)
        }
    }

    /// A net that knows nothing, and from which training can start.
    pub fn random(shape: Shape, seed: u64) -> Self {
        let (mut rng, mut values) = (Rng::new(seed), Vec::new());
        shape.layers(|layer| {
            let limit = layer.gain * (6.0 / layer.rows as f32).sqrt();
            let weight = |_| limit * (2.0 * rng.fraction() as f32 - 1.0);
            values.extend((0..layer.rows * layer.outputs).map(weight));
            values.resize(values.len() + layer.outputs, 0.0);
        });
        Self { shape, values: values.into() }
    }

    /// Its depth, width and kinds of trunk and head.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// As [`Network::new`] takes them.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// What judges positions with it.
    pub fn inference(&self, simd: Simd) -> Inference {
        Inference::new(self, simd)
    }

    /// Whether `bytes` claim to be the file of such a net, in any version.
    pub fn is_file(bytes: &[u8]) -> bool {
        split_header(bytes).is_some()
    }

    /// The net as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend(KIND_IN_HEADER.to_le_bytes());
        bytes.extend(self.shape.to_bytes());
        bytes.extend(self.values.iter().flat_map(|value| value.to_le_bytes()));
        bytes
    }

    /// Reads such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetError> {
        let (shape, body) = match split_header(bytes) {
            Some((VERSION, shape, body)) => (Shape::from_bytes(shape)?, body),
            Some((version, ..)) if version > VERSION => return Err(NetError::Newer { version }),
            _ => return Err(NetError::NotANet),
        };
        match body.as_chunks() {
            (values, []) => {
                Self::new(shape, values.iter().copied().map(f32::from_le_bytes).collect())
            }
            _ => Err(NetError::Length { found: body.len(), expected: 4 * shape.value_count() }),
        }
    }
}

/// The version, the shape and the weights, if the header names a net for Janggi.
fn split_header(bytes: &[u8]) -> Option<(u16, [u8; 4], &[u8])> {
    let (version, rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (shape, body) = rest.strip_prefix(&KIND_IN_HEADER.to_le_bytes())?.split_first_chunk()?;
    Some((u16::from_le_bytes(*version), *shape, body))
}
