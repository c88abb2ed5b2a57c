//! A net's weights, and its file.

use std::sync::Arc;

use pawl_games::Rng;

use super::{MAX_WEIGHT, NetError, Shape};

/// The header is that of any of Pawl's nets: the magic, the version, the kind, and four bytes of shape.
const MAGIC: &[u8; 8] = b"PAWL-NET";
const VERSION: u16 = 1;
const KIND_IN_HEADER: u16 = 3;

/// A net's shape and weights. Clones share them.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    shape: Shape,
    values: Arc<[f32]>,
}

impl Network {
    /// What statuses call this kind of net, and its learner.
    pub const KIND: &str = "mcts";
    /// No file of one is larger than this.
    pub const MAX_FILE_BYTES: usize = 32 << 20;

    /// `values` are each layer's weights and then its biases, in the order of [`Shape::layers`].
    pub fn new(shape: Shape, values: Vec<f32>) -> Result<Self, NetError> {
        let found = 4 * values.len();
        let expected = 4 * shape.value_count();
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
        let mut rng = Rng::new(seed);
        let mut values = Vec::new();
        shape.layers(|layer| {
            let limit = layer.gain * (6.0 / layer.rows as f32).sqrt();
            let weight = |_| limit * (2.0 * rng.fraction() as f32 - 1.0);
            values.extend((0..layer.rows * layer.outputs).map(weight));
            values.resize(values.len() + layer.outputs, 0.0);
        });
        Self { shape, values: values.into() }
    }

    /// The net that ships with Pawl. `docs/performance.md` gives the run that made it from zero.
    pub fn builtin() -> Self {
        Self::from_bytes(include_bytes!("../../builtin.net")).expect("the tests load it")
    }

    /// Its depth, width and kinds of trunk and head.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// As [`Network::new`] takes them.
    pub fn values(&self) -> &[f32] {
        &self.values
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
