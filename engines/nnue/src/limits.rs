//! The sizes that the kernels are written for, and that every net is checked against.

/// A width is a multiple of this.
pub(crate) const WIDTH_STEP: usize = 32;
pub(crate) const MAX_WIDTH: usize = 2048;
/// The output layer adds up this many neurons in 32 bits, and those subtotals in 64.
pub(crate) const BLOCK: usize = 256;
