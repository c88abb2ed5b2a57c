//! Bringing games, positions, books and nets in from users' files, writing them out, making data for
//! users' trainers, and judging the health of games. It knows nothing of the network, the coordinator
//! or the terminal.
//!
//! The formats themselves are in `pawl-games`. This crate is internal to Pawl, and its API may change
//! in any release.

mod book;
mod corpus;
mod datagen;
mod export;
mod health;
mod intake;
mod measurement;
mod members;
mod meter;
mod names;
mod nets;
mod output;
mod outside_trainer;
mod players;
mod problems;
mod progress;
mod remarks;
mod scoresheet;
mod sink;
mod source;
mod test_spec;
mod text_file;
mod usage;

pub use book::{read_book, read_test_book};
pub use corpus::TrainingFiles;
pub use datagen::{Journal, generate, opening_rules};
pub use export::{BatchFilter, Export, Exported, TestBatch, TestGamesFile, write_history};
pub use health::DataHealth;
pub use intake::{ImportSummary, Intake, Part, Tally};
pub use measurement::measurement;
pub use names::{inner_extension, numbered};
pub use nets::{NetFormat, probe_scores, save_outside_net};
pub use output::{Content, DataFile, DataFormat, Selection, Split, Written};
pub use outside_trainer::{OutsideTrainer, OutsideTrainers, OutsideTraining, TrainingData};
pub use players::Players;
pub use problems::{Problems, SolutionFile};
pub use progress::OnProgress;
pub use remarks::Remarks;
pub use scoresheet::Scoresheet;
pub use sink::is_stdout;
pub use test_spec::{complete_limits, complete_player, set_net, tuned_parameters};
pub use text_file::read_text;
pub use usage::UsageError;
