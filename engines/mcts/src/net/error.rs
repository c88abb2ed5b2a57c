//! What can be wrong with a net.

use super::limits::{MAX_BLOCKS, MAX_WEIGHT, MAX_WIDTH};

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
        MAX_BLOCKS,
        MAX_WIDTH
    )]
    Shape,
    #[error("it holds {found} bytes of weights, not {expected}; it is cut short or damaged")]
    Length { found: usize, expected: usize },
    #[error("a weight is not a number from -{MAX_WEIGHT} to {MAX_WEIGHT}")]
    Weight,
}
