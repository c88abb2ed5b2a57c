//! Bringing games, positions, books and nets in from users' files, writing them out, and judging the
//! health of games. It knows nothing of the network, the coordinator or the terminal.
//!
//! The formats themselves are in `pawl-games`. This crate is internal to Pawl, and its API may change
//! in any release.

mod book;
mod corpus;
mod export;
mod health;
mod intake;
mod measurement;
mod nets;
mod players;
mod problems;
mod progress;
mod scoresheet;
mod sink;
mod source;
mod test_spec;
mod text_file;
mod usage;

pub use book::{read_book, read_test_book};
pub use corpus::TrainingFiles;
pub use export::{
    Export, Exported, GameFormat, PositionFormat, Split, TestBatch, TestGamesFile, write_history,
};
pub use health::DataHealth;
pub use intake::{ImportSummary, Intake, Part, Tally};
pub use measurement::measurement;
pub use nets::{NetFormat, probe_scores};
pub use players::Players;
pub use problems::Problems;
pub use progress::OnProgress;
pub use scoresheet::Scoresheet;
pub use sink::{inner_extension, is_stdout, numbered};
pub use source::Skips;
pub use test_spec::{complete_limits, complete_player, set_net, tuned_parameters};
pub use text_file::read_text;
pub use usage::UsageError;
