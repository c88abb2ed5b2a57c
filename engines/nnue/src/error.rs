//! What can be wrong with a net.

use crate::limits::{MAX_WIDTH, WIDTH_STEP};

/// Why some bytes or numbers are not a usable net.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum NetError {
    #[error("it is not a Pawl net: it does not start with PAWL-NET")]
    NotANet,
    #[error(
        "it is not a Pawl net or weights in TOML, and no net of 768→2×N→1 in bullet's layout has its \
         {0} bytes; a net of another shape needs a FILE.shape.toml beside it"
    )]
    NoFormat(usize),
    #[error("it holds bullet's floats; use the quantised.bin beside it")]
    Floats,
    #[error("{0}")]
    Weights(String),
    #[error("it comes from a newer Pawl (format {version}, kind {kind}); upgrade to use it")]
    Newer { version: u16, kind: u16 },
    #[error("it plays Janggi, not chess")]
    Janggi,
    #[error("only the outside engine reads it, since the run's outside trainer has made it")]
    Outside,
    #[error("its header is damaged")]
    Header,
    #[error("it holds {found} bytes of weights, not {expected}; it is cut short or damaged")]
    Length { found: usize, expected: usize },
    #[error("its width is {0}, not a multiple of {WIDTH_STEP} from {WIDTH_STEP} to {MAX_WIDTH}")]
    Width(usize),
    #[error("a weight is not a finite number")]
    NotFinite,
    #[error("its {0} would overflow the engine's integers")]
    Overflow(&'static str),
    #[error("{0}")]
    Shape(String),
    #[error("it has {found} bytes, and a net of {shape} has {expected}")]
    OtherShape { found: usize, expected: usize, shape: String },
}
