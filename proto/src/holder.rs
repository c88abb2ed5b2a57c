//! How a worker or a trainer names itself.

use crate::random::random_u64;
use crate::v1::Holder;

const MAX_NAME_CHARS: usize = 64;

/// A name that cannot be shown on one line of a table.
#[derive(Debug, thiserror::Error)]
#[error("a name has 1 to {MAX_NAME_CHARS} characters, and no control characters")]
pub struct NameError;

/// Checks a worker's or trainer's name.
pub fn check_name(name: &str) -> Result<(), NameError> {
    let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
    if fits && !name.contains(char::is_control) { Ok(()) } else { Err(NameError) }
}

impl Holder {
    /// Makes a holder that differs from every other process, even one of the same name.
    pub fn new(name: String) -> Self {
        Self { name, process: random_u64() }
    }
}
