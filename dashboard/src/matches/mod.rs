//! The matches and measurements that a page asks for. The arena's runner plays them on this machine.

mod measure;
mod test;
mod view;

pub(crate) use measure::{MeasureRequest, Stockfish, start_measurement};
pub(crate) use test::{MatchRequest, start_match};
pub(crate) use view::MatchView;
