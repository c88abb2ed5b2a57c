//! The two kinds of evaluation, as the rest of Pawl handles them.

mod file;

use std::fmt;
use std::sync::Arc;

use pawl_nnue::{Network, Shape};

use crate::classical::{self, Weights};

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
#[non_exhaustive]
pub enum NetKind {
    /// Weights for the classical features.
    Texel,
    /// A neural network.
    Nnue,
}

impl fmt::Display for NetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Texel => "texel",
            Self::Nnue => "nnue",
        })
    }
}

impl Net {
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
        Self::from_bytes(include_bytes!("../../builtin.net")).expect("the tests load it")
    }

    /// The larger NNUE that ships with Pawl, which grew out of [`Net::builtin`].
    pub fn builtin_large() -> Self {
        Self::from_bytes(include_bytes!("../../builtin-large.net")).expect("the tests load it")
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
        self.shape().map(|shape| shape.width)
    }

    /// Its architecture, if it is an NNUE.
    pub fn shape(&self) -> Option<&Shape> {
        if let Self::Nnue(network) = self { Some(network.shape()) } else { None }
    }

    /// Whether the net knows nothing, so that its scores are noise and make no labels.
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Texel(weights) if weights.is_blank())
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
