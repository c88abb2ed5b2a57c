//! Playing one game to its end.

use std::time::Instant;

use pawl_games::{
    Adjudication, Ending, Game, GameResult, Opening, Outcome, Ply, Record, RecordError, Side,
};
use tracing::warn;

use crate::clock::{Clocks, TimeControl};
use crate::players::{Choice, Forfeit, Player, Turn};

/// Why a game has no record.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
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
    /// The adjudication rules, which end a game early.
    pub cutoffs: Adjudication,
    /// The players' time, if they have clocks.
    pub time_control: Option<TimeControl>,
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
        let mut clocks = self.time_control.map(Clocks::new);
        let mut policies = Vec::new();
        let mut forfeited = [Side::First, Side::Second].into_iter().find_map(|side| {
            let player = &mut players[side as usize];
            player.new_game(&game).err().map(|why| forfeit(side, player.name(), &why))
        });
        let result = loop {
            let side = game.side_to_move();
            let ended = forfeited.or_else(|| game.conclusion());
            if let Some(result) = ended.or_else(|| self.cutoffs.adjudicate(&plies, &game)) {
                break result;
            }
            if !go_on() {
                return Err(Abandoned::CalledOff);
            }
            let player = &mut *players[side as usize];
            let turn = Turn { game: &game, opening, plies: &plies, clocks };
            match ask(player, &turn, &mut clocks) {
                Ok(Choice { mv, score, proven }) => {
                    let quiet = !proven && game.is_quiet(mv);
                    plies.push(Ply { mv: G::encode(mv), mover_score: score, quiet });
                    policies.push(player.policy());
                    game.play(mv);
                }
                Err(why) => forfeited = Some(forfeit(side, player.name(), &why)),
            }
        };
        let players = players.map(|player| player.name().to_owned());
        if policies.iter().all(Vec::is_empty) {
            policies.clear();
        }
        Ok(Record { players, opening: opening.clone(), plies, policies, conclusion: result })
    }
}

fn ask<G: Game>(
    player: &mut dyn Player<G>,
    turn: &Turn<G>,
    clocks: &mut Option<Clocks>,
) -> Result<Choice<G::Move>, Forfeit> {
    let Some(clocks) = clocks else { return player.choose(turn) };
    let began = Instant::now();
    let choice = player.choose(turn)?;
    let in_time = clocks.charge(turn.game.side_to_move(), began.elapsed());
    if in_time { Ok(choice) } else { Err(Forfeit::OutOfTime) }
}

fn forfeit(side: Side, name: &str, why: &Forfeit) -> GameResult {
    warn!("{name} loses a game: {why}");
    let ending = match why {
        Forfeit::OutOfTime => Ending::OutOfTime,
        Forfeit::IllegalMove(_) => Ending::IllegalMove,
        Forfeit::Abandonment(_) => Ending::Abandonment,
    };
    GameResult { outcome: Outcome::Win(!side), ending }
}
