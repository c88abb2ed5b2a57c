//! The admin's side of a run: reaching its coordinator whether or not one is running, and the requests
//! that take more than one call. It knows nothing of flags or of the terminal.
//!
//! This crate is internal to Pawl, and its API may change in any release.

mod access;
mod backup;
mod calls;
mod cluster_match;
mod datagen;
mod export;
mod import;
mod queue;

pub use access::Access;
pub use backup::{CheckedFiles, back_up, check_folder};
pub use calls::{current_game, explain, upload, upload_attachments};
pub use cluster_match::follow_match;
pub use datagen::ClusterDatagen;
pub use export::export_batches;
pub use import::{Rescoring, import};
pub use queue::{TestGames, add_test, change_test, get_test, wait_for_test};
