//! The NNUE evaluation of chess: one sparse layer that both sides see from their own perspective,
//! and an output, in 16-bit integers. The scales and the order of the weights are bullet's.
//!
//! [`Shape`] is the only source of a net's layout. The engine, the trainer and the files all ask it.
//! The crate knows nothing of searching or of training.
//!
//! It is internal to Pawl: other programs should use what `pawl_alphabeta` re-exports.

mod accumulators;
mod error;
mod file;
mod grow;
mod inputs;
mod king_buckets;
mod limits;
mod network;
mod output;
mod refresh;
mod shape;

pub use accumulators::Accumulators;
pub use error::NetError;
pub use file::{NetHeader, read_values};
pub use grow::grow;
pub use inputs::{Change, Perspective, PieceSquare, Pieces, input};
pub use king_buckets::KingBuckets;
pub use network::{Network, quantise};
pub use shape::{Activation, INPUTS, QA, QB, SCALE, Shape, Tensors};
