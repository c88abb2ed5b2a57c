//! The review that two people can have of a game once it is over.

use std::sync::Arc;

use pawl_alphabeta::{Limits, Net};
use pawl_arena::EnginePlayer;

use crate::error::{Error, Result};
use crate::line::Line;
use crate::member::Member;
use crate::review::{Review, ReviewRequest};
use crate::state::Club;
use crate::thinking::TABLE_BYTES;

impl Club {
    /// The review of one of `member`'s games, if either player has asked for one.
    #[doc(hidden)]
    pub fn game_review(&self, member: &Member, game: i64) -> Result<Option<Review>> {
        let id =
            self.store.read(|tables| tables.review_of_game(member.own_game(tables, game)?.id))?;
        id.map(|id| self.review(id)).transpose()
    }

    /// Has the built-in net review a finished game of `member`'s, for `millis` a move.
    #[doc(hidden)]
    pub fn start_game_review(
        self: &Arc<Self>,
        member: &Member,
        game: i64,
        millis: u32,
    ) -> Result<Review> {
        let game = self.store.read(|tables| member.own_game(tables, game))?;
        if !game.is_over() {
            return Err(Error::conflict("a game is reviewed once it is over"));
        }
        let line = Line::of(&game.session);
        let [white, black] = game.players;
        let request = ReviewRequest { line, white, black, millis };
        let limits = Limits::time(request.move_time()?);
        let reviewer =
            EnginePlayer::new("Pawl".to_owned(), &Net::builtin_large(), TABLE_BYTES, limits);
        // The reasons are for the host, and may name the players of another room.
        self.start_review_of(Some(game.id), &request, Box::new(reviewer)).map_err(|error| match error {
            Error::Conflict(_) => Error::conflict(
                "the engine is busy with another review, or a game that is going has one of these \
                 positions; try again later",
            ),
            other => other,
        })
    }
}
