//! Writing a run's games, positions and history to a file.

mod archive;
mod games;
mod history;
mod positions;
mod test_games;

pub use archive::{Export, Exported};
pub use games::GameFormat;
pub use history::write_history;
pub use positions::{PositionFormat, Split};
pub use test_games::{TestBatch, TestGamesFile};
