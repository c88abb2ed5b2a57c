//! A stored game, and what its players may do in it.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cozy_chess::{Board, Move};
use pawl_games::{Game, Outcome, Side};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Club;
use crate::error::{Error, Result};
use crate::line::{Colour, Position, Step, Verdict, legal_move};
use crate::sitting::Sitting;

/// Between two people, each has this many in a game.
const TAKEBACKS: u8 = 2;

pub(crate) struct StoredGame {
    pub(crate) id: i64,
    /// None against the engine.
    pub(crate) room: Option<i64>,
    pub(crate) players: [String; 2],
    pub(crate) sitting: Sitting,
    /// The thinking time of each move.
    pub(crate) millis: Vec<i64>,
    /// It grows whenever the position or the result changes.
    pub(crate) revision: i64,
    pub(crate) began: i64,
    pub(crate) turn_began: i64,
    pub(crate) draw_offer: Option<Side>,
    pub(crate) takebacks_used: [u8; 2],
}

/// What a player does, and in which state of which game they believe that they do it.
#[derive(Debug, Deserialize, ToSchema)]
pub struct Order {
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
        /// In coordinates.
        uci: String,
    },
    /// Go back to before their own last move.
    TakeBack,
    /// Give up.
    Resign,
    /// The offer stands until the other answers or moves.
    OfferDraw,
    /// Take the other's offer.
    AcceptDraw,
    /// Refuse it.
    DeclineDraw,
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
    /// White's and Black's; null if there is no limit.
    takebacks_left: Option<[u8; 2]>,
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
    /// In milliseconds since 1970.
    pub(crate) began: i64,
    pub(crate) plies: u32,
    pub(crate) verdict: Option<Verdict>,
}

impl Club {
    /// Any stored game.
    pub fn game(&self, id: i64) -> Result<GameView> {
        self.store.read(|books| Ok(books.game(id)?.view()))
    }

    /// The newest is first.
    pub fn games_against_engine(&self) -> Result<Vec<GameSummary>> {
        self.store.read(|books| books.games(None))
    }
}

impl StoredGame {
    /// The store gives it its id.
    pub(crate) fn new(room: Option<i64>, players: [String; 2], start: Board) -> Self {
        let began = now();
        Self {
            id: 0,
            room,
            players,
            sitting: Sitting::new(start),
            millis: Vec::new(),
            revision: 0,
            began,
            turn_began: began,
            draw_offer: None,
            takebacks_used: [0; 2],
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.sitting.conclusion().is_some()
    }

    pub(crate) fn waits_for(&self, side: Side) -> bool {
        !self.is_over() && self.sitting.game().side_to_move() == side
    }

    pub(crate) fn obey(&mut self, side: Side, order: &Order) -> Result<()> {
        if (order.game, order.revision) != (self.id, self.revision) {
            return Err(Error::conflict("the game has changed since this page showed it; refresh"));
        }
        match &order.action {
            Action::TakeBack if self.room.is_none() || !self.is_over() => self.take_back(side)?,
            _ if self.is_over() => return Err(Error::conflict("the game is over")),
            Action::Move { uci } if self.waits_for(side) => {
                self.play(legal_move(self.sitting.game().board(), uci)?);
            }
            Action::Move { .. } => return Err(Error::conflict("it is not your turn")),
            Action::Resign => self.declare(Outcome::Win(!side)),
            _ if self.room.is_none() => return Err(Error::conflict("the engine plays on")),
            Action::OfferDraw | Action::AcceptDraw if self.draw_offer == Some(!side) => {
                self.declare(Outcome::Draw);
            }
            Action::OfferDraw => self.draw_offer = Some(side),
            Action::DeclineDraw if self.draw_offer == Some(!side) => self.draw_offer = None,
            _ => return Err(Error::conflict("no draw is on offer")),
        }
        Ok(())
    }

    /// `mv` is legal.
    pub(crate) fn play(&mut self, mv: Move) {
        let mover = self.sitting.game().side_to_move();
        self.sitting.play(mv, None);
        self.millis.push((now() - self.turn_began).max(0));
        self.draw_offer = self.draw_offer.filter(|&side| side == mover && !self.is_over());
        self.advance();
    }

    fn take_back(&mut self, side: Side) -> Result<()> {
        let used = &mut self.takebacks_used[side as usize];
        if self.room.is_some() && *used >= TAKEBACKS {
            return Err(Error::conflict("you have no takeback left in this game"));
        }
        if !self.sitting.take_back(side) {
            return Err(Error::conflict("you have made no move to take back"));
        }
        *used = used.saturating_add(1);
        self.millis.truncate(self.sitting.moves().len());
        self.draw_offer = None;
        self.advance();
        Ok(())
    }

    fn declare(&mut self, outcome: Outcome) {
        self.sitting.declare(outcome);
        self.draw_offer = None;
        self.advance();
    }

    fn advance(&mut self) {
        self.revision += 1;
        self.turn_began = now();
    }

    pub(crate) fn view(&self) -> GameView {
        let [white, black] = self.players.clone();
        let timed = self.sitting.steps().zip(&self.millis);
        let mut position = Position::of(&self.sitting);
        if self.is_over() {
            position.legal.clear();
        }
        let began = UNIX_EPOCH + Duration::from_millis(self.began.unsigned_abs());
        GameView {
            id: self.id,
            revision: self.revision,
            white,
            black,
            start: self.sitting.start().to_owned(),
            moves: timed.map(|(step, &millis)| TimedStep { step, millis }).collect(),
            position,
            draw_offer: self.draw_offer.map(Colour::from),
            takebacks_left: self
                .room
                .map(|_| self.takebacks_used.map(|used| TAKEBACKS.saturating_sub(used))),
            pgn: self.sitting.pgn(self.players.clone(), began),
        }
    }
}

/// The side that was asked for, or else either.
pub(crate) fn side_or_lot(colour: Option<Colour>) -> Side {
    let lot =
        || if getrandom::u32().is_ok_and(|n| n % 2 == 1) { Side::Second } else { Side::First };
    colour.map_or_else(lot, Side::from)
}

/// White and Black, if `one` takes `side`.
pub(crate) fn seated(one: &str, side: Side, other: &str) -> [String; 2] {
    let mut players = [one, other].map(str::to_owned);
    players.rotate_left(side as usize);
    players
}

/// In milliseconds since 1970.
pub(crate) fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
