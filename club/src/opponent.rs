//! The engine that a person plays against, and its search for a move.

use std::time::Duration;

use parking_lot::Mutex;
use pawl_alphabeta::{Engine, Limits, Net, SearchResult, Signals, Simd, Skill};
use pawl_games::{Rng, Side};

use crate::error::Error;
use crate::game::{StoredGame, now};
use crate::thinking::{TABLE_BYTES, Thinking};

/// On a clock, the engine keeps time for this many more moves.
const MOVES_TO_GO: u64 = 25;

pub(crate) struct Opponent {
    pub(crate) side: Side,
    pub(crate) time: Duration,
    pub(crate) skill: Skill,
    pub(crate) net: Net,
}

/// The engine's search for one move.
pub(crate) struct MoveSearch {
    pub(crate) game: i64,
    /// The game's revision when the search began.
    pub(crate) revision: i64,
    plies: usize,
    pub(crate) signals: Signals,
    pub(crate) latest: Mutex<Option<Thinking>>,
    /// Why its move could not be stored.
    pub(crate) failure: Mutex<Option<Error>>,
}

impl MoveSearch {
    pub(crate) fn new(game: &StoredGame) -> Self {
        Self {
            game: game.id,
            revision: game.revision,
            plies: game.session.moves().len(),
            signals: Signals::default(),
            latest: Mutex::default(),
            failure: Mutex::default(),
        }
    }

    /// Whether nothing has happened in `game` since the search began, or only its move.
    pub(crate) fn is_about(&self, game: &StoredGame) -> bool {
        let now = (game.revision, game.session.moves().len());
        let before_its_move = (self.revision, self.plies);
        let after_its_move = (self.revision + 1, self.plies + 1);
        game.id == self.game && (now == before_its_move || now == after_its_move)
    }
}

impl Opponent {
    fn move_time(&self, game: &StoredGame) -> Duration {
        let Some((clocks, control)) = game.clocks().zip(game.time_control) else {
            return self.time;
        };
        let left = clocks.left[self.side as usize].unsigned_abs();
        let share = left / MOVES_TO_GO + u64::from(control.increment_millis) / 2;
        self.time.min(Duration::from_millis(share.min(left / 2).max(1)))
    }

    pub(crate) fn choose(&self, game: &StoredGame, search: &MoveSearch) -> cozy_chess::Move {
        let mut limits = Limits::time(self.move_time(game));
        let game = game.session.game();
        self.skill.restrict(&mut limits);
        let show = |result: &SearchResult, line| {
            let shown = Thinking::of(game.board(), result, std::slice::from_ref(&line));
            *search.latest.lock() = Some(shown);
        };
        let mut report = |result: &SearchResult| show(result, result.lines()[0].clone());
        let result = Engine::new(&self.net, TABLE_BYTES, Simd::best())
            .analyse(game, &limits, &search.signals, Some(&mut report))
            .expect("the game has not ended");
        let chosen = self.skill.choose(&result, &mut Rng::new(now().unsigned_abs()));
        show(&result, chosen.clone());
        chosen.first
    }
}
