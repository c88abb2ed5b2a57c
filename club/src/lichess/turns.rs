//! Lichess wants one request at a time, and a pause after too many. A game's clock is running, so
//! its requests skip the pause and wait only briefly for their turn.

use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// How long a game's request waits for another to end.
const GAME_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Urgency {
    Game,
    Other,
}

#[derive(Default)]
pub(super) struct Turns {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    in_flight: usize,
    paused_until: Option<Instant>,
}

/// The right to make one request.
pub(super) struct Turn<'t>(&'t Turns);

impl State {
    /// How long a request that has `waited` must still wait, unless something changes.
    fn wait_for(&self, urgency: Urgency, waited: Duration, now: Instant) -> Duration {
        match (urgency, self.in_flight) {
            (Urgency::Game, 0) => Duration::ZERO,
            (Urgency::Game, _) => GAME_TIMEOUT.saturating_sub(waited),
            (Urgency::Other, 0) => self.paused_until.map_or(Duration::ZERO, |end| end - now),
            (Urgency::Other, _) => Duration::MAX,
        }
    }
}

impl Turns {
    pub(super) fn take(&self, urgency: Urgency) -> Turn<'_> {
        let began = Instant::now();
        let mut state = self.state.lock();
        loop {
            let wait = state.wait_for(urgency, began.elapsed(), Instant::now());
            if wait.is_zero() {
                state.in_flight += 1;
                return Turn(self);
            }
            self.changed.wait_for(&mut state, wait);
        }
    }
}

impl Turn<'_> {
    pub(super) fn end_with_pause(self, pause: Duration) {
        self.0.state.lock().paused_until = Some(Instant::now() + pause);
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.state.lock().in_flight -= 1;
        self.0.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_requests_wait_for_their_turn_and_for_a_pause_and_a_games_hardly_at_all() {
        let now = Instant::now();
        let minute = Duration::from_secs(60);
        let waits = |in_flight, paused_until, waited| {
            let state = State { in_flight, paused_until };
            [Urgency::Game, Urgency::Other].map(|urgency| state.wait_for(urgency, waited, now))
        };
        assert_eq!(waits(0, None, Duration::ZERO), [Duration::ZERO; 2]);
        assert_eq!(waits(0, Some(now + minute), Duration::ZERO), [Duration::ZERO, minute]);
        assert_eq!(waits(1, None, Duration::ZERO), [GAME_TIMEOUT, Duration::MAX]);
        assert_eq!(waits(1, None, minute), [Duration::ZERO, Duration::MAX]);
    }
}
