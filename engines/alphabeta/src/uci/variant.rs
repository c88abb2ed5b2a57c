//! What the protocol needs of an engine for one game. `UCI_Variant` chooses among such engines.

use std::time::Duration;

use pawl_games::{GameKind, Side};

use super::NetChoice;
use crate::limits::{Clock, Signals};

/// The engine of one game, as a conversation with a GUI sees it.
pub trait Variant: Send {
    /// Its game, whose name is the value of `UCI_Variant`.
    fn game(&self) -> GameKind;

    /// What it tells the GUI when it is chosen.
    fn description(&self) -> Option<String> {
        None
    }

    /// Plays with the net of `choice` from now on, and gives a name that tells it from any other.
    fn load(&mut self, choice: &NetChoice) -> Result<String, String>;

    /// Forgets all earlier searches.
    fn new_game(&mut self);

    /// `start` is `startpos` or a FEN. After an error it has no position, since any move might be
    /// illegal.
    fn set_position(&mut self, start: &str, moves: &[String]) -> Result<(), String>;

    /// Searches the position, and gives its `bestmove` line unless there is no move.
    fn search(&mut self, request: &Request) -> Option<String>;
}

/// The arguments of a `go` command.
#[derive(Default)]
pub struct Go {
    /// The search is on the opponent's time.
    pub ponder: bool,
    /// Only `stop` ends it.
    pub infinite: bool,
    /// The last iteration, in plies.
    pub depth: Option<u32>,
    /// The most nodes.
    pub nodes: Option<u64>,
    /// The time for this move.
    pub time: Option<Duration>,
    /// The length of the mate to look for, in moves.
    pub mate: Option<u32>,
    /// The moves to choose from.
    pub moves: Vec<String>,
    pub(super) left: [Option<Duration>; 2],
    pub(super) increment: [Duration; 2],
    pub(super) moves_to_go: Option<u32>,
}

impl Go {
    /// Whether only `stop` can be relied on to end it.
    pub(super) fn is_endless(&self) -> bool {
        let has_limit =
            self.depth.or(self.mate).is_some() || self.nodes.is_some() || self.time.is_some();
        self.infinite || !(has_limit || self.left.iter().any(Option::is_some))
    }
}

/// A `go` command, with the options that apply to every game.
pub struct Request<'r> {
    /// Its limits.
    pub go: &'r Go,
    /// `MultiPV`.
    pub lines: usize,
    /// Sends a line to the GUI.
    pub say: &'r (dyn Fn(&str) + Sync),
    pub(super) overhead: Duration,
    pub(super) signals: &'r Signals,
}

impl Request<'_> {
    /// The clock of `side`, or its opponent's if the GUI gave only that.
    pub fn clock(&self, side: Side) -> Option<Clock> {
        let Go { infinite, left, increment, moves_to_go, .. } = *self.go;
        let left = left[side as usize].or(left[!side as usize]).filter(|_| !infinite)?;
        let increment = increment[side as usize];
        Some(Clock { left, increment, moves_to_go, overhead: self.overhead })
    }

    /// Whether the GUI has said `stop`.
    pub fn is_stopped(&self) -> bool {
        self.signals.is_stopped()
    }

    /// Whether the search is still on the opponent's time.
    pub fn is_pondering(&self) -> bool {
        self.signals.is_pondering()
    }
}
