//! Janggi as a page shows it. Nothing is stored: the page keeps its game, and sends it whole.

mod board;
mod records;
mod reply;

pub use self::board::{position, step};
pub use self::records::Records;
pub use self::reply::{Opponent, Reply};
