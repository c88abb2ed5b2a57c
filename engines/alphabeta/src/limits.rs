//! What a search is asked for, and when it ends.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use cozy_chess::Move;

/// The limits of one search. It ends at the first that it meets; the default has none.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration, in plies.
    pub(crate) depth: Option<u32>,
    /// No new iteration starts after this many nodes.
    pub(crate) soft_nodes: Option<u64>,
    /// The search stops at this many nodes, wherever it is.
    pub(crate) hard_nodes: Option<u64>,
    /// The search stops after this long.
    pub time: Option<Duration>,
    /// The clock of the side to move, from which time management sets the limits.
    pub clock: Option<Clock>,
    /// The search ends once it finds a mate in this many moves, for either side.
    pub(crate) mate: Option<u32>,
    /// The moves to choose from, unless none of them is legal.
    pub(crate) moves: Vec<Move>,
    /// MultiPV: how many of the best moves get a PV and a score. At least one does.
    pub lines: usize,
}

impl Limits {
    /// Search to `depth` plies.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// Search for `time`.
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// Finish the iteration that passes `soft` nodes, unless that takes until `hard`.
    pub fn nodes(soft: u64, hard: u64) -> Self {
        Self { soft_nodes: Some(soft), hard_nodes: Some(hard), ..Self::default() }
    }
}

/// The clock of the side to move.
#[derive(Debug, Clone, Copy, Default)]
pub struct Clock {
    /// The time that is left.
    pub left: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// The moves until more time is added, if it ever is.
    pub moves_to_go: Option<u32>,
    /// The move overhead: the time that each move loses to communication.
    pub overhead: Duration,
}

/// The way to steer a search from another thread.
#[derive(Debug, Default)]
pub struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
}

impl Signals {
    /// Ends the search within a moment.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// While a search ponders, on its opponent's time, it ignores its own.
    pub fn set_pondering(&self, pondering: bool) {
        self.pondering.store(pondering, Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }
}
