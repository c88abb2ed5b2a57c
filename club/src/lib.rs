//! Games and analysis for people: against the engine, against a friend, in a terminal and on Lichess.
//!
//! It knows nothing of runs or training, and serves no HTTP: whoever calls it brings the nets. All
//! that must last is in one store of its own. The methods of [`Club`] block, and are grouped by page
//! in `play`, `analysis`, `review` and `friends`.

mod analysis;
mod discord;
mod error;
mod friends;
mod game;
mod http;
pub mod janggi;
mod judgement;
pub mod lichess;
mod line;
#[cfg(test)]
mod mock;
mod picture;
mod play;
mod proof;
mod review;
mod sitting;
mod store;
pub mod terminal;
mod thinking;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use analysis::{Analysis, Question, Report};
pub use discord::Webhook;
pub use error::Error;
pub use friends::{Challenge, History, Member, PastGame, Room, RoomView};
pub use game::{GameSummary, GameView, Order};
pub use line::{Line, Position, Step, Transcript};
use pawl_arena::Cores;
pub use picture::PIECES;
pub use play::{Play, Terms};
pub use proof::{Claim, Proof};
pub use review::{Review, ReviewSummary, Subject};
pub use store::{back_up, check};

/// The games, analyses and reviews of one folder.
pub struct Club {
    store: store::Store,
    cores: Cores,
    opponent: Mutex<Option<Arc<play::Thought>>>,
    analysts: analysis::Analysts,
    /// The review that is being made.
    reviewing: Mutex<Option<i64>>,
    herald: Option<discord::Herald>,
}

impl Club {
    /// The club that keeps its store in `folder`, which is not touched until it is needed. Each
    /// search takes one of `cores`.
    pub fn new(folder: &Path, cores: Cores, webhook: Option<Webhook>) -> Arc<Self> {
        Arc::new(Self {
            store: store::Store::new(folder),
            cores,
            opponent: Mutex::default(),
            analysts: analysis::Analysts::default(),
            reviewing: Mutex::default(),
            herald: webhook.map(discord::Herald::start),
        })
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
