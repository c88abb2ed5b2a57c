//! An outside engine at the board, in either game.

use std::borrow::BorrowMut;

use pawl_games::chess::Chess;
use pawl_games::{Game, Opening};

use super::{CHESS960, EngineError, OutsideEngine, UciGame, genfens};
use crate::players::{Choice, Forfeit, Player, Turn};
use crate::step::BuildError;

/// An engine that has been told which game it plays, or something that holds one.
pub struct OutsidePlayer<E>(E);

impl<E: BorrowMut<OutsideEngine>> OutsidePlayer<E> {
    /// Fails if `engine` does not play `G`.
    pub fn of<G: UciGame>(mut engine: E) -> Result<Self, EngineError> {
        engine.borrow_mut().select_game(G::KIND)?;
        Ok(Self(engine))
    }

    /// Gives the engine back.
    pub fn into_engine(self) -> E {
        self.0
    }
}

impl<G: UciGame, E: BorrowMut<OutsideEngine> + Send> Player<G> for OutsidePlayer<E> {
    fn name(&self) -> &str {
        &self.0.borrow().identity.name
    }

    fn new_game(&mut self, start: &G) -> Result<(), Forfeit> {
        self.0.borrow_mut().begin_game(start)
    }

    fn choose(&mut self, turn: &Turn<G>) -> Result<Choice<G::Move>, Forfeit> {
        self.0.borrow_mut().search(turn)
    }

    fn plays_chess960(&self) -> bool {
        self.0.borrow().plays_chess960()
    }

    fn genfens(
        &self,
        count: usize,
        seed: u64,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Vec<Opening>, BuildError> {
        genfens::genfens(&self.0.borrow().command, count, seed, go_on)
    }
}

/// By itself an engine is a player of chess.
impl Player<Chess> for OutsideEngine {
    fn name(&self) -> &str {
        &self.identity.name
    }

    fn new_game(&mut self, start: &Chess) -> Result<(), Forfeit> {
        self.begin_game(start)
    }

    fn choose(&mut self, turn: &Turn<Chess>) -> Result<Choice<<Chess as Game>::Move>, Forfeit> {
        self.search(turn)
    }

    fn plays_chess960(&self) -> bool {
        self.identity.has(CHESS960)
    }
}
