//! The two kinds of evaluation, and the file that holds either. `docs/formats.md` describes it.

use std::fmt;
use std::sync::Arc;

use cozy_chess::Board;

use crate::classical::{self, Weights};
use crate::evaluator::Evaluator;
use crate::nnue::Network;
use crate::position::Position;
use crate::{Score, Simd};

const MAGIC: &[u8; 8] = b"PAWL-NET";
const VERSION: u16 = 1;
const HEADER_BYTES: usize = 16;
/// bullet pads its files to a multiple of this.
const BULLET_ALIGNMENT: usize = 64;

/// An evaluation's parameters. Clones share them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Net {
    /// Weights for the classical features.
    Texel(Arc<Weights>),
    /// A neural network.
    Nnue(Arc<Network>),
}

/// Which kind a [`Net`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NetKind {
    /// Weights for the classical features.
    Texel = 1,
    /// A neural network.
    Nnue = 2,
}

impl fmt::Display for NetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Texel => "texel",
            Self::Nnue => "nnue",
        })
    }
}

/// Why some bytes or numbers are not a usable net.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum NetError {
    #[error("it is not a Pawl net: it does not start with PAWL-NET")]
    NotANet,
    #[error(
        "it is not a Pawl net or weights in TOML, and no net of 768→2×N→1 in bullet's layout has its {0} bytes"
    )]
    NoFormat(usize),
    #[error("it holds bullet's floats; use the quantised.bin beside it")]
    Floats,
    #[error("{0}")]
    Weights(String),
    #[error("it comes from a newer Pawl (format {version}, kind {kind}); upgrade to use it")]
    Newer { version: u16, kind: u16 },
    #[error("it holds {found} bytes of weights, not {expected}; it is cut short or damaged")]
    Length { found: usize, expected: usize },
    #[error("its width is {0}, not a multiple of 32 from 32 to 2048")]
    Width(usize),
    #[error("a weight is not a finite number")]
    NotFinite,
    #[error("its {0} would overflow the engine's integers")]
    Overflow(&'static str),
}

impl Net {
    /// No net file is larger than this.
    pub const MAX_FILE_BYTES: usize = 4 << 20;

    /// Weights that know nothing. They play by search and a little noise.
    pub fn zero() -> Self {
        Weights::zero().into()
    }

    /// Classical weights that were written by hand.
    pub fn classical() -> Self {
        classical::handwritten().into()
    }

    /// The NNUE that ships with Pawl. `docs/performance.md` gives the run that made it from zero.
    pub fn builtin() -> Self {
        Self::from_bytes(include_bytes!("../builtin.net")).expect("the tests load it")
    }

    /// Which kind of net this is.
    pub fn kind(&self) -> NetKind {
        match self {
            Self::Texel(_) => NetKind::Texel,
            Self::Nnue(_) => NetKind::Nnue,
        }
    }

    /// The neurons that each side has, if it is an NNUE.
    pub fn width(&self) -> Option<usize> {
        if let Self::Nnue(network) = self { Some(network.width()) } else { None }
    }

    /// Whether the net knows nothing, so that its scores are noise and make no labels.
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Texel(weights) if weights.is_blank())
    }

    /// A function that gives the static evaluation of any position, for the side to move.
    pub fn evaluation(&self, simd: Simd) -> impl FnMut(&Board) -> Score + use<> {
        let mut evaluator = Evaluator::new(self, simd);
        move |board| {
            let position = Position::from(board);
            evaluator.reset(&position);
            evaluator.evaluate(&position)
        }
    }

    /// The net as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (size, values) = match self {
            Self::Texel(weights) => (classical::FEATURES, weights.values().to_vec()),
            Self::Nnue(network) => (network.width(), network.values()),
        };
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend((self.kind() as u16).to_le_bytes());
        bytes.extend((size as u32).to_le_bytes());
        bytes.extend(values.into_iter().flat_map(i16::to_le_bytes));
        bytes
    }

    /// The net in bullet's layout, if it is an NNUE.
    pub fn to_bullet(&self) -> Option<Vec<u8>> {
        let mut bytes =
            matches!(self, Self::Nnue(_)).then(|| self.to_bytes().split_off(HEADER_BYTES))?;
        bytes.resize(bytes.len().next_multiple_of(BULLET_ALIGNMENT), 0);
        Some(bytes)
    }

    /// Reads a net in Pawl's format or in bullet's layout, or classical weights in TOML.
    pub fn from_any_format(bytes: &[u8]) -> Result<Self, NetError> {
        if bytes.starts_with(MAGIC) {
            return Self::from_bytes(bytes);
        }
        let text = pawl_games::text::decode(bytes);
        let is_text = !text.contains(|c: char| c.is_control() && !c.is_whitespace());
        // bullet's layout has no header, so its width is told from its size.
        let sizes = (32..=2048)
            .step_by(32)
            .filter_map(|width| Some((width, 2 * Network::value_count(width).ok()?)));
        for (width, size) in sizes {
            if [size, size.next_multiple_of(BULLET_ALIGNMENT)].contains(&bytes.len()) {
                let values: Vec<_> =
                    bytes[..size].as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
                return Ok(Network::from_values(width, &values)?.into());
            } else if bytes.len() == 2 * size {
                return Err(NetError::Floats);
            }
        }
        if is_text {
            Weights::from_toml(&text).map(Self::from)
        } else {
            Err(NetError::NoFormat(bytes.len()))
        }
    }

    /// Reads a file in Pawl's format, and checks that no position can make it overflow.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetError> {
        let (header, body) = bytes
            .split_first_chunk::<HEADER_BYTES>()
            .filter(|(header, _)| header.starts_with(MAGIC))
            .ok_or(NetError::NotANet)?;
        let version = u16::from_le_bytes([header[8], header[9]]);
        let kind = u16::from_le_bytes([header[10], header[11]]);
        let size = u32::from_le_bytes([header[12], header[13], header[14], header[15]]) as usize;
        let values = |count: usize| match body.as_chunks::<2>() {
            (pairs, []) if pairs.len() == count => {
                Ok(pairs.iter().copied().map(i16::from_le_bytes).collect::<Vec<_>>())
            }
            _ => Err(NetError::Length { found: body.len(), expected: 2 * count }),
        };
        match version {
            VERSION if kind == NetKind::Texel as u16 && size == classical::FEATURES => {
                Ok(Weights::from_values(&values(2 * size)?).into())
            }
            VERSION if kind == NetKind::Nnue as u16 => {
                Ok(Network::from_values(size, &values(Network::value_count(size)?)?)?.into())
            }
            _ => Err(NetError::Newer { version, kind }),
        }
    }
}

impl From<Weights> for Net {
    fn from(weights: Weights) -> Self {
        Self::Texel(Arc::new(weights))
    }
}

impl From<Network> for Net {
    fn from(network: Network) -> Self {
        Self::Nnue(Arc::new(network))
    }
}

/// Rounds a trained weight to the integer that the engine uses.
pub(crate) fn quantise(value: f32, what: &'static str) -> Result<i16, NetError> {
    if !value.is_finite() {
        return Err(NetError::NotFinite);
    }
    i16::try_from(value.round() as i32).map_err(|_| NetError::Overflow(what))
}
