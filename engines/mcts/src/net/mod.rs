//! The policy and value net for Janggi. `docs/janggi.md` describes it, and `docs/formats.md` its file.
//!
//! Activations are laid out square by square, with each square's channels side by side.

mod convolution;
mod error;
mod inference;
mod input;
mod limits;
mod matrix;
mod network;
mod shape;
mod winograd;

pub use self::convolution::Convolution;
pub use self::error::NetError;
pub use self::inference::Inference;
pub use self::input::{PLANES, View};
pub use self::limits::MAX_WEIGHT;
pub use self::matrix::LANES;
pub use self::network::Network;
pub use self::shape::{Block, Head, Layer, Layers, MOVE_CHANNELS, Shape, Trunk, VALUE_CHANNELS};
