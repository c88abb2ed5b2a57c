//! A run's settings. `sources` collects what the user chose, `choice` checks each value against its
//! entry in `keys`, `attachments` reads the files that some name, and `catalogue` describes them all.

mod attachments;
mod catalogue;
mod choice;
mod declarations;
mod keys;
mod local;
mod preset;
mod settings;
mod setup;
mod sources;
#[cfg(test)]
mod tests;
mod variants;

pub use attachments::{Attachments, shape_of};
pub use catalogue::{Catalogue, with_both_names, with_standard_names};
pub use preset::Preset;
pub use settings::{LearnerChoice, Settings};
pub use sources::Chosen;
pub use variants::split_variants;
