//! Playing one game to its end.

use pawl_games::{Conclusion, Ending, Game, Opening, Ply, Record, RecordError};

use crate::Player;

/// Why a game has no record.
#[derive(Debug, thiserror::Error)]
pub enum Abandoned {
    /// Nobody wants its result any more.
    #[error("the game was called off")]
    CalledOff,
    /// It could not start.
    #[error("the opening cannot be played: {0}")]
    Opening(#[from] RecordError),
}

/// The rules that a game is played under, beyond the game's own.
#[derive(Debug, Clone, Copy)]
pub struct Referee {
    /// A game that lasts this many plies after its opening is a draw.
    pub max_plies: usize,
}

impl Referee {
    /// Plays a game between `players`, who are indexed by side. `go_on` is asked before each move.
    pub fn play<G: Game>(
        &self,
        opening: &Opening,
        mut players: [&mut dyn Player<G>; 2],
        mut go_on: impl FnMut() -> bool,
    ) -> Result<Record, Abandoned> {
        let mut game: G = opening.play_out()?;
        let mut plies = Vec::new();
        players.iter_mut().for_each(|player| player.new_game());
        let conclusion = loop {
            if let Some(conclusion) = game.conclusion() {
                break conclusion;
            }
            if plies.len() >= self.max_plies {
                break Conclusion::draw(Ending::MoveLimit);
            }
            if !go_on() {
                return Err(Abandoned::CalledOff);
            }
            let choice = players[game.side_to_move() as usize].choose(&game);
            let quiet = !choice.proven && game.is_quiet(choice.mv);
            plies.push(Ply { mv: G::encode(choice.mv), mover_score: choice.score, quiet });
            game.play(choice.mv);
        };
        let players = players.map(|player| player.name().to_owned());
        Ok(Record { players, opening: opening.clone(), plies, conclusion })
    }
}
