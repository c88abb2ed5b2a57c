//! Nets in users' files.

mod probes;
mod read;
mod write;

pub use probes::probe_scores;
pub(crate) use read::{read_net, read_outside_net};
pub use write::{NetFormat, save_outside_net};
