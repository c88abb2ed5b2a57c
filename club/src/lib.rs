//! Games and analysis for people: against the engine, against a friend, in a terminal and on Lichess.
//!
//! It knows nothing of runs or training, and serves no HTTP: whoever calls it brings the nets. All
//! that must last is in one store of its own. The methods of [`Club`] block, and are grouped by page
//! in `play`, `analysis`, `review` and `friends`.

mod analysis;
mod clock;
mod compat;
mod discord;
mod engine_pool;
mod error;
mod friends;
mod game;
mod http;
pub mod janggi;
mod judgement;
pub mod lichess;
mod line;
mod member;
#[cfg(test)]
mod mock;
mod opponent;
mod pgn;
mod picture;
mod play;
mod proof;
mod review;
mod session;
mod state;
mod step;
mod store;
pub mod terminal;
mod thinking;
mod tsume;

pub use analysis::{Analysis, AnalysisRequest, AnalysisUpdate};
#[allow(deprecated, reason = "these are the names of version 0.1.0")]
pub use compat::{Claim, Order, Question, Report, Subject, Terms};
pub use discord::Webhook;
pub use error::Error;
pub use friends::{Challenge, History, PastGame, Room, RoomView};
pub use game::{GameCommand, GameSummary, GameView};
pub use line::{Line, Position, Transcript};
pub use member::Member;
pub use picture::PIECES;
pub use play::{GameConfig, Play};
pub use proof::{Proof, ProofRequest};
pub use review::{Review, ReviewRequest};
pub use state::Club;
pub use step::Step;
pub use store::{ReviewSummary, back_up, check};
#[doc(hidden)]
pub use {pgn::PgnFile, tsume::Tsume};
