//! One player's games against itself, as training data.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;

use pawl_games::chess::Chess;
use pawl_games::janggi::Janggi;
use pawl_games::{Book, Game, GameKind, Opening, OpeningMix, Record, Rng};

use crate::pairs::Seats;
use crate::players::Turn;
use crate::referee::{Abandoned, GameRules};
use crate::spec::{Limit, Playable, PlayerError, PlayerSpec, check_openings};

/// An engine is started anew for each call of `genfens`, so it is asked for this many at once.
const FENS_AT_ONCE: usize = 128;

/// What data generation does about openings, beyond what matches do.
#[derive(Debug, Clone, Copy)]
pub struct OpeningRules {
    /// Whether the engine makes them itself.
    pub genfens: bool,
    /// One that the player scores further from zero is not played; 0 for no limit.
    pub max_score: u32,
}

/// Data generation on this machine.
#[allow(missing_docs, reason = "their types describe the fields")]
pub struct Datagen {
    pub game: GameKind,
    pub player: PlayerSpec,
    pub limit: Limit,
    pub rules: GameRules,
    pub book: Book,
    pub mix: OpeningMix,
    pub openings: OpeningRules,
    pub seed: u64,
    /// How many games are played at once.
    pub threads: usize,
}

/// The number of an opening, and its game unless it was too lopsided.
type Played = Result<(u64, Option<Record>), PlayerError>;

impl OpeningRules {
    /// Plays one game from `opening`, unless the side to move finds that too lopsided.
    pub fn play<G: Game>(
        &self,
        rules: &GameRules,
        opening: &Opening,
        mut players: Seats<G>,
        go_on: impl FnMut() -> bool,
    ) -> Result<Option<Record>, Abandoned> {
        let game: G = opening.play_out()?;
        if game.conclusion().is_some() {
            return Ok(None);
        }
        if self.max_score > 0 {
            let player = &mut players[game.side_to_move() as usize];
            let turn = Turn { game: &game, opening, plies: &[], clocks: None };
            // A player that fails here fails in the game too, which then says so.
            let choice = player.new_game(&game).and_then(|()| player.choose(&turn));
            let score = choice.ok().and_then(|choice| choice.score).unwrap_or(0);
            if u32::from(score.unsigned_abs()) > self.max_score {
                return Ok(None);
            }
        }
        rules.play(opening, players, go_on).map(Some)
    }
}

impl Datagen {
    /// Plays the openings from number `first` on, and passes each one's number and game to `take`,
    /// until that breaks or play is `interrupted`.
    pub fn play<E: From<PlayerError>>(
        &self,
        first: u64,
        interrupted: &AtomicBool,
        mut take: impl FnMut(u64, Option<Record>) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let issued = &AtomicU64::new(first);
        let over = AtomicBool::new(false);
        let go_on = &|| !over.load(Relaxed) && !interrupted.load(Relaxed);
        let (sender, finished) = mpsc::sync_channel::<Played>(self.threads);
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, self.threads) {
                scope.spawn(move || {
                    let send = &|number, game| sender.send(Ok((number, game))).is_ok();
                    let played = match self.game {
                        GameKind::Chess => self.play_on_one_thread::<Chess>(issued, go_on, send),
                        GameKind::Janggi => self.play_on_one_thread::<Janggi>(issued, go_on, send),
                    };
                    if let Err(error) = played {
                        sender.send(Err(error)).ok();
                    }
                });
            }
            let mut taken = finished.into_iter().map(|played| {
                let (number, game) = played?;
                take(number, game)
            });
            let last = taken.find(|flow| !matches!(flow, Ok(ControlFlow::Continue(()))));
            over.store(true, Relaxed);
            last.transpose().map(drop)
        })
    }

    fn play_on_one_thread<G: Playable>(
        &self,
        issued: &AtomicU64,
        go_on: &impl Fn() -> bool,
        send: &impl Fn(u64, Option<Record>) -> bool,
    ) -> Result<(), PlayerError> {
        let mut first = G::player(&self.player, self.limit, true)?;
        let mut second = G::player(&self.player, self.limit, true)?;
        let mut fens = Vec::new();
        while go_on() {
            let number = issued.fetch_add(1, Relaxed);
            let seed = Rng::mix([self.seed, number]);
            if self.openings.genfens && fens.is_empty() {
                fens = first.genfens(FENS_AT_ONCE, seed, go_on)?;
            }
            let opening =
                fens.pop().unwrap_or_else(|| self.mix.opening(self.game, &self.book, seed));
            check_openings([&*first, &*second], std::slice::from_ref(&opening))?;
            let played =
                self.openings.play(&self.rules, &opening, [&mut *first, &mut *second], go_on);
            if !played.is_ok_and(|game| send(number, game)) {
                break;
            }
        }
        Ok(())
    }
}
