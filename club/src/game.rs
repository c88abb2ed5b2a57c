//! A stored game, and what its players may do in it.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cozy_chess::{Board, Move};
use pawl_games::{Ending, Game, Outcome, Side};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::clock::{Clocks, TimeControl};
use crate::error::{Error, Result};
use crate::line::{Colour, Position, Verdict, legal_move};
use crate::session::GameSession;
use crate::step::Step;

/// In a game between two people, each player has this many takebacks.
const TAKEBACKS: u8 = 2;

pub(crate) struct StoredGame {
    pub(crate) id: i64,
    /// A game against the engine has no room.
    pub(crate) room: Option<i64>,
    pub(crate) players: [String; 2],
    pub(crate) session: GameSession,
    /// The thinking time of each move.
    pub(crate) millis: Vec<i64>,
    pub(crate) time_control: Option<TimeControl>,
    /// The revision grows whenever the position or the result changes.
    pub(crate) revision: i64,
    pub(crate) began: i64,
    pub(crate) turn_began: i64,
    pub(crate) draw_offer: Option<Side>,
    pub(crate) takebacks_used: [u8; 2],
}

/// A player's action, with the game and the revision that it is meant for.
#[derive(Debug, Deserialize, ToSchema)]
#[schema(as = Order)]
pub struct GameCommand {
    /// The game's id.
    pub(crate) game: i64,
    /// The game's revision, as the player last saw it.
    pub(crate) revision: i64,
    /// What they do.
    #[serde(flatten)]
    pub(crate) action: Action,
}

/// What a player can do.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(crate) enum Action {
    /// Play a move.
    Move {
        /// The move, in UCI's coordinates.
        uci: String,
    },
    /// Go back to before their own last move.
    TakeBack,
    /// Resign the game.
    Resign,
    /// Offer a draw. The offer stands until the opponent answers or moves.
    OfferDraw,
    /// Accept the opponent's offer of a draw.
    AcceptDraw,
    /// Decline the opponent's offer of a draw.
    DeclineDraw,
    /// End the game if the side to move is out of time. Any other action does that first, too.
    CheckClock,
}

/// A game as it stands.
#[derive(Debug, Serialize, ToSchema)]
pub struct GameView {
    id: i64,
    revision: i64,
    white: String,
    black: String,
    start: String,
    moves: Vec<TimedStep>,
    position: Position,
    /// Who offers a draw.
    draw_offer: Option<Colour>,
    /// The takebacks that White and Black have left; null if there is no limit.
    takebacks_left: Option<[u8; 2]>,
    /// It is null in a game without clocks.
    clocks: Option<Clocks>,
    pgn: String,
}

#[derive(Debug, Serialize, ToSchema)]
struct TimedStep {
    #[serde(flatten)]
    step: Step,
    /// The thinking time.
    millis: i64,
}

/// A game in a list.
#[derive(Debug, Serialize, ToSchema)]
pub struct GameSummary {
    pub(crate) id: i64,
    pub(crate) white: String,
    pub(crate) black: String,
    /// When it began, in milliseconds since 1970.
    pub(crate) began: i64,
    pub(crate) plies: u32,
    pub(crate) verdict: Option<Verdict>,
    /// In a member's history, their own note on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) note: Option<String>,
}

impl StoredGame {
    /// A new game. It gets its id when it is added to the store.
    pub(crate) fn new(room: Option<i64>, players: [String; 2], start: Board) -> Self {
        let began = now();
        Self {
            id: 0,
            room,
            players,
            session: GameSession::new(start),
            millis: Vec::new(),
            time_control: None,
            revision: 0,
            began,
            turn_began: began,
            draw_offer: None,
            takebacks_used: [0; 2],
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.session.conclusion().is_some()
    }

    pub(crate) fn waits_for(&self, side: Side) -> bool {
        !self.is_over() && self.session.game().side_to_move() == side
    }

    pub(crate) fn apply(&mut self, side: Side, command: &GameCommand) -> Result<()> {
        if (command.game, command.revision) != (self.id, self.revision) {
            return Err(Error::conflict("the game has changed since this page showed it; refresh"));
        }
        if self.check_clock(side) {
            return Ok(());
        }
        match &command.action {
            Action::CheckClock => {}
            Action::TakeBack if self.room.is_none() || !self.is_over() => self.take_back(side)?,
            _ if self.is_over() => return Err(Error::conflict("the game is over")),
            Action::Move { uci } if self.waits_for(side) => {
                self.play(legal_move(self.session.game().board(), uci)?);
            }
            Action::Move { .. } => return Err(Error::conflict("it is not your turn")),
            Action::Resign => self.declare(Outcome::Win(!side), Ending::Declared),
            _ if self.room.is_none() => {
                return Err(Error::conflict("the engine does not agree to draws"));
            }
            Action::OfferDraw | Action::AcceptDraw if self.draw_offer == Some(!side) => {
                self.declare(Outcome::Draw, Ending::Declared);
            }
            Action::OfferDraw => self.draw_offer = Some(side),
            Action::DeclineDraw if self.draw_offer == Some(!side) => self.draw_offer = None,
            _ => return Err(Error::conflict("no draw is on offer")),
        }
        Ok(())
    }

    /// Plays `mv`, which must be legal.
    pub(crate) fn play(&mut self, mv: Move) {
        let side_to_move = self.session.game().side_to_move();
        self.session.play(mv, None);
        self.millis.push((now() - self.turn_began).max(0));
        self.draw_offer = self.draw_offer.filter(|&side| side == side_to_move && !self.is_over());
        self.advance();
    }

    fn take_back(&mut self, side: Side) -> Result<()> {
        let used = &mut self.takebacks_used[side as usize];
        if self.room.is_some() && *used >= TAKEBACKS {
            return Err(Error::conflict("you have no takeback left in this game"));
        }
        if !self.session.take_back(side) {
            return Err(Error::conflict("you have made no move to take back"));
        }
        *used = used.saturating_add(1);
        self.millis.truncate(self.session.moves().len());
        self.draw_offer = None;
        self.advance();
        Ok(())
    }

    pub(crate) fn clocks(&self) -> Option<Clocks> {
        let thinking = (!self.is_over()).then(|| (now() - self.turn_began).max(0));
        let mut clocks = self.time_control?.clocks(&self.millis, thinking);
        let first_to_move = self.session.positions().next()?.side_to_move();
        clocks.left.rotate_left(first_to_move as usize);
        if self.is_lost_on_time() {
            clocks.left[self.session.game().side_to_move() as usize] = 0;
        }
        Some(clocks)
    }

    pub(crate) fn is_lost_on_time(&self) -> bool {
        self.session.conclusion().is_some_and(|end| end.ending == Ending::OutOfTime)
    }

    /// Ends the game if the side to move is out of time, and says whether it did. The engine never
    /// is, since it cannot think while Pawl is stopped; the `asker` is a person.
    fn check_clock(&mut self, asker: Side) -> bool {
        let game = self.session.game();
        let side = game.side_to_move();
        let is_a_person = self.room.is_some() || side == asker;
        let has_run_out = self.clocks().is_some_and(|it| it.running && it.left[side as usize] == 0);
        if !is_a_person || !has_run_out {
            return false;
        }
        let outcome = if game.can_win(!side) { Outcome::Win(!side) } else { Outcome::Draw };
        self.declare(outcome, Ending::OutOfTime);
        true
    }

    fn declare(&mut self, outcome: Outcome, ending: Ending) {
        self.session.declare(outcome, ending);
        self.draw_offer = None;
        self.advance();
    }

    fn advance(&mut self) {
        self.revision += 1;
        self.turn_began = now();
    }

    pub(crate) fn view(&self) -> GameView {
        let [white, black] = self.players.clone();
        let timed = self.session.steps().zip(&self.millis);
        let mut position = Position::of(&self.session);
        if self.is_over() {
            position.legal.clear();
        }
        let began = UNIX_EPOCH + Duration::from_millis(self.began.unsigned_abs());
        let time_control = self.time_control.map(TimeControl::in_seconds);
        GameView {
            id: self.id,
            revision: self.revision,
            white,
            black,
            start: self.session.start().to_owned(),
            moves: timed.map(|(step, &millis)| TimedStep { step, millis }).collect(),
            position,
            draw_offer: self.draw_offer.map(Colour::from),
            takebacks_left: self
                .room
                .map(|_| self.takebacks_used.map(|used| TAKEBACKS.saturating_sub(used))),
            clocks: self.clocks(),
            pgn: self.session.pgn(self.players.clone(), began, time_control),
        }
    }
}

/// The side that was asked for, or else a random one.
pub(crate) fn side_or_random(colour: Option<Colour>) -> Side {
    let random =
        || if getrandom::u32().is_ok_and(|n| n % 2 == 1) { Side::Second } else { Side::First };
    colour.map_or_else(random, Side::from)
}

/// The names of White and Black, if `one` takes `side`.
pub(crate) fn player_names(one: &str, side: Side, other: &str) -> [String; 2] {
    let mut players = [one, other].map(str::to_owned);
    players.rotate_left(side as usize);
    players
}

/// The time in milliseconds since 1970.
pub(crate) fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
