//! Why an outside engine cannot play.

use std::io;

use pawl_arena::EngineError;

/// Why an outside engine cannot play.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum EnginesError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("cannot read an engine, or write its net to a temporary file: {0}")]
    Io(#[from] io::Error),
    #[error("this machine has no engine {0:.64?}")]
    Unknown(String),
    #[error("an outside engine can load only an NNUE")]
    NotNnue,
    #[error("the build of {0} that the games need is no longer on this machine")]
    BuildIsGone(String),
    #[error(
        "the option {option} takes text, which may be a path, so a test cannot set it; set it in \
         engines.{engine}.options on the workers"
    )]
    MayBeAPath { engine: String, option: String },
}
