//! Games for people. It knows nothing of runs or training, and serves no HTTP.

mod mistake;
mod sitting;
pub mod terminal;
