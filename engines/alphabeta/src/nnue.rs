//! The NNUE evaluation, which is the crate `pawl_nnue`. The constants are the plain net's.

pub use pawl_nnue::{Activation, INPUTS, KingBuckets, Network, QA, QB, SCALE, Shape, input};
