//! The commands that do one thing and print the result.

mod bench;
mod config;
mod eval;
mod lichess;
mod r#match;
mod measure;
mod perft;
mod play;
mod solve;
mod stats;
mod status;

pub(crate) use bench::Bench;
pub(crate) use config::Config;
pub(crate) use eval::Eval;
pub(crate) use lichess::Lichess;
pub(crate) use r#match::Match;
pub(crate) use measure::Measure;
pub(crate) use perft::Perft;
pub(crate) use play::Play;
pub(crate) use solve::Solve;
pub(crate) use stats::Stats;
pub(crate) use status::Status;
