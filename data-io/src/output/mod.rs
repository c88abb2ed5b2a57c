//! Writing games or positions to a file, in any format: filtered, and shuffled if that is asked for.

mod file;
mod format;
mod selection;
mod shuffle;

pub use file::{DataFile, Written};
pub use format::{Content, DataFormat};
pub use selection::{Selection, Split};
