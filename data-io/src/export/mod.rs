//! Writing a run's games, positions and history to a file.

mod archive;
mod batches;
mod history;
mod test_games;

pub use archive::{Export, Exported};
pub use batches::BatchFilter;
pub use history::write_history;
pub use test_games::{TestBatch, TestGamesFile};
