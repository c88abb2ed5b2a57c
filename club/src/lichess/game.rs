//! One game on Lichess. Each state lists all the moves, so a new stream resumes it.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use pawl_alphabeta::{Clock, Limits};
use pawl_games::chess::write_move;
use pawl_games::{Game, Side};
use tracing::{info, warn};

use super::api::{Backoff, Error, Lichess};
use super::engine::PonderingEngine;
use super::events::{GameEvent, Setup, State};
use super::settings::{Settings, VARIANTS};
use crate::line::Line;

/// The clock is running, so the pauses stay short.
const LONGEST_PAUSE: Duration = Duration::from_secs(4);
/// The time for a first move, which Lichess does not wait long for, and for any move in a
/// correspondence game.
const UNTIMED_MOVE: Duration = Duration::from_secs(5);
/// An opponent who has not begun after this long has left.
const FIRST_MOVE_TIMEOUT: Duration = Duration::from_secs(60);

pub(super) struct BotGame<'b> {
    lichess: &'b Lichess,
    /// The id of the bot's account.
    account: &'b str,
    settings: &'b Settings,
    id: &'b str,
    engine: PonderingEngine,
    /// The moves to which the bot has replied on this stream.
    answered: Option<String>,
    /// When to end the game without the opponent, and the call that does it.
    deadline: Option<(Instant, &'static str)>,
}

/// Why the bot stops reading a game's stream.
enum StreamEnd {
    GameOver,
    Reconnect(Error),
}

impl<'b> BotGame<'b> {
    pub(super) fn new(
        lichess: &'b Lichess,
        account: &'b str,
        settings: &'b Settings,
        id: &'b str,
        engine: PonderingEngine,
    ) -> Self {
        Self { lichess, account, settings, id, engine, answered: None, deadline: None }
    }

    pub(super) fn play(mut self) {
        let mut backoff = Backoff::up_to(LONGEST_PAUSE);
        loop {
            let end = match self.lichess.stream(&format!("bot/game/stream/{}", self.id)) {
                Ok(events) => self.follow(events, &mut backoff),
                Err(error @ Error::OutOfReach(_)) => StreamEnd::Reconnect(error),
                Err(error) => return warn!("Game {} is given up: {error}", self.id),
            };
            match end {
                StreamEnd::GameOver => return,
                StreamEnd::Reconnect(why) => warn!("Game {}: {why}; reconnecting", self.id),
            }
            backoff.wait();
        }
    }

    fn follow(
        &mut self,
        events: impl Iterator<Item = Option<GameEvent>>,
        backoff: &mut Backoff,
    ) -> StreamEnd {
        let mut setup = None;
        self.answered = None;
        for event in events {
            let flow = match (event, &setup) {
                (Some(GameEvent::GameFull(full)), _) => {
                    let full = &*setup.insert(full);
                    self.react(full, &full.state)
                }
                (Some(GameEvent::GameState(state)), Some(setup)) => {
                    backoff.reset();
                    self.react(setup, &state)
                }
                (Some(GameEvent::OpponentGone { claim_win_in_seconds: seconds }), _) => {
                    let due = |seconds: u32| Instant::now() + Duration::from_secs(seconds.into());
                    let abort = self.deadline.filter(|&(_, call)| call == "abort");
                    self.deadline =
                        abort.or(seconds.map(|seconds| (due(seconds), "claim-victory")));
                    Continue(())
                }
                _ => Continue(()),
            };
            if let Break(end) = flow {
                return end;
            }
            if let Some((_, call)) = self.deadline.take_if(|(due, _)| *due <= Instant::now()) {
                self.post(call).unwrap_or_else(|error| warn!("Game {}: {error}", self.id));
            }
        }
        StreamEnd::Reconnect(Error::OutOfReach("its stream has ended".into()))
    }

    fn react(&mut self, setup: &Setup, state: &State) -> ControlFlow<StreamEnd> {
        if state.is_over() {
            let winner =
                state.winner.as_deref().map_or(String::new(), |side| format!(", {side} wins"));
            info!("Game {} is over: {}{winner}", self.id, state.status);
            return Break(StreamEnd::GameOver);
        }
        let moves = state.moves.split_whitespace().map(str::to_owned).collect();
        let line = Line { start: setup.initial_fen.clone(), moves };
        let session = line.session_of_any_length().ok();
        let Some(session) = session.filter(|_| VARIANTS.contains(&&*setup.variant.key)) else {
            warn!("Game {} is not chess as Pawl plays it, and is left", self.id);
            self.post("abort").or_else(|_| self.post("resign")).ok();
            return Break(StreamEnd::GameOver);
        };
        let side = if setup.white.id == self.account { Side::First } else { Side::Second };
        let game = session.game();
        let has_begun = line.moves.len() >= 2;
        let has_clock = setup.speed != "correspondence";
        if has_begun {
            self.deadline.take_if(|(_, call)| *call == "abort");
        }
        if game.side_to_move() != side {
            self.answered = None;
            if has_clock && !has_begun {
                self.deadline.get_or_insert((Instant::now() + FIRST_MOVE_TIMEOUT, "abort"));
            }
            return Continue(());
        }
        if self.answered.replace(state.moves.clone()).as_ref() == Some(&state.moves) {
            return Continue(());
        }

        let mut limits = self.limits(state, side, Duration::ZERO);
        limits.time = (!has_clock || !has_begun).then_some(UNTIMED_MOVE);
        let began = Instant::now();
        let Some(result) = self.engine.search(game, &limits) else { return Continue(()) };
        let uci = write_move(game.board(), result.best_move(), setup.variant.key == "chess960");
        if let Err(error) = self.post(&format!("move/{uci}")) {
            return Break(StreamEnd::Reconnect(error));
        }
        if self.settings.ponder && has_clock {
            let limits = self.limits(state, side, began.elapsed());
            self.engine.ponder(game, &result, limits);
        }
        Continue(())
    }

    /// The clock of `side`, once it has `spent` some more.
    fn limits(&self, state: &State, side: Side, spent: Duration) -> Limits {
        let own = |times: [u64; 2]| Duration::from_millis(times[side as usize]);
        let mut limits = Limits::default();
        limits.clock = Some(Clock {
            left: own([state.wtime, state.btime]).saturating_sub(spent),
            increment: own([state.winc, state.binc]),
            moves_to_go: None,
            overhead: Duration::from_millis(self.settings.overhead_ms.into()),
        });
        limits
    }

    fn post(&self, call: &str) -> Result<(), Error> {
        self.lichess.post(&format!("bot/game/{}/{call}", self.id), &[])
    }
}
