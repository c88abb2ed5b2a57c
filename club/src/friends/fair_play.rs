//! Keeping the engine out of a game that two people are playing.

use std::collections::HashSet;

use pawl_games::Game;
use pawl_games::chess::Chess;

use crate::error::{Error, Result};
use crate::game::StoredGame;
use crate::session::GameSession;
use crate::state::Club;

impl Club {
    /// Fails if `session` passes through, or next to, the position of a game between two people.
    pub(crate) fn check_fair_play(&self, session: &GameSession) -> Result<()> {
        let asked: HashSet<u64> = session.positions().map(Chess::key).collect();
        let going = self.store.read(|tables| tables.games_going_between_people())?;
        match going.iter().find(|game| neighbours(&game.session).any(|key| asked.contains(&key))) {
            None => Ok(()),
            Some(StoredGame { players: [white, black], .. }) => Err(Error::Conflict(format!(
                "{white} and {black} are playing this position; the engine helps when their game is over"
            ))),
        }
    }
}

/// The keys of the current position, the one before, and those one move on. The usual start is left
/// out, since every game passes through it.
fn neighbours(session: &GameSession) -> impl Iterator<Item = u64> {
    let game = session.game();
    let usual = Chess::default().key();
    let moves = if game.key() == usual { Vec::new() } else { game.legal_moves() };
    let next = moves.into_iter().map(|mv| {
        let mut after = game.clone();
        after.play(mv);
        after.key()
    });
    session.positions().rev().take(2).map(Chess::key).chain(next).filter(move |&key| key != usual)
}
