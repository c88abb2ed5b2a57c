//! Playing one game to its end.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pawl_alphabeta::Tablebases;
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

/// All the rules that a game can be played under. A [`Referee`] has the usual ones.
#[derive(Debug, Clone)]
pub struct GameRules {
    /// How the players' scores and the game's length end it.
    pub adjudication: Adjudication,
    /// The tablebases that end it, and the most pieces with which they do.
    pub tablebases: Option<(Arc<Tablebases>, u32)>,
    /// Each player's time, if it has a clock.
    pub time_controls: [Option<TimeControl>; 2],
    /// How far a move may overstep the clock.
    pub time_margin: Duration,
}

impl From<Referee> for GameRules {
    fn from(referee: Referee) -> Self {
        Self {
            adjudication: referee.cutoffs,
            tablebases: None,
            time_controls: [referee.time_control; 2],
            time_margin: Duration::ZERO,
        }
    }
}

impl Referee {
    /// Plays a game between `players`, who are indexed by side. `go_on` is asked before each move.
    pub fn play<G: Game>(
        &self,
        opening: &Opening,
        players: [&mut dyn Player<G>; 2],
        go_on: impl FnMut() -> bool,
    ) -> Result<Record, Abandoned> {
        GameRules::from(*self).play(opening, players, go_on)
    }
}

impl GameRules {
    /// Plays `opening` twice. The first player has the first side, and then the second.
    pub fn play_pair<G: Game>(
        &self,
        opening: &Opening,
        [first, second]: [&mut dyn Player<G>; 2],
        mut go_on: impl FnMut() -> bool,
    ) -> Result<[Record; 2], Abandoned> {
        let mut swapped = self.clone();
        swapped.time_controls.reverse();
        Ok([
            self.play(opening, [&mut *first, &mut *second], &mut go_on)?,
            swapped.play(opening, [&mut *second, &mut *first], &mut go_on)?,
        ])
    }

    /// Plays a game between `players`, who are indexed by side. `go_on` is asked before each move.
    pub fn play<G: Game>(
        &self,
        opening: &Opening,
        mut players: [&mut dyn Player<G>; 2],
        mut go_on: impl FnMut() -> bool,
    ) -> Result<Record, Abandoned> {
        let mut game: G = opening.play_out()?;
        let mut plies = Vec::new();
        let mut clocks = self.clocks();
        let mut policies = Vec::new();
        let mut forfeited = [Side::First, Side::Second].into_iter().find_map(|side| {
            let player = &mut players[side as usize];
            player.new_game(&game).err().map(|why| forfeit(&game, side, player.name(), &why))
        });
        let result = loop {
            let side = game.side_to_move();
            let ended = forfeited.or_else(|| game.conclusion());
            if let Some(result) = ended.or_else(|| self.adjudicate(&plies, &game)) {
                break result;
            }
            if !go_on() {
                return Err(Abandoned::CalledOff);
            }
            let player = &mut *players[side as usize];
            let own_clocks =
                clocks.as_mut().filter(|_| self.time_controls[side as usize].is_some());
            let turn = Turn {
                game: &game,
                opening,
                plies: &plies,
                clocks: own_clocks.as_deref().copied(),
            };
            match ask(player, &turn, own_clocks) {
                Ok(Choice { mv, score, proven }) => {
                    let quiet = !proven && game.is_quiet(mv);
                    plies.push(Ply { mv: G::encode(mv), mover_score: score, quiet });
                    policies.push(player.policy());
                    game.play(mv);
                }
                Err(why) => forfeited = Some(forfeit(&game, side, player.name(), &why)),
            }
        };
        let players = players.map(|player| player.name().to_owned());
        if policies.iter().all(Vec::is_empty) {
            policies.clear();
        }
        Ok(Record { players, opening: opening.clone(), plies, policies, conclusion: result })
    }

    /// A player is told that an opponent without a clock has the time that it began with itself.
    fn clocks(&self) -> Option<Clocks> {
        let [first, second] = self.time_controls;
        Some(Clocks::new([first.or(second)?, second.or(first)?], self.time_margin))
    }

    fn adjudicate(&self, plies: &[Ply], game: &impl Game) -> Option<GameResult> {
        self.adjudication.adjudicate(plies, game).or_else(|| {
            let (tablebases, pieces) = self.tablebases.as_ref()?;
            let board = game.chess_board().filter(|board| board.occupied().len() <= *pieces)?;
            Some(GameResult { outcome: tablebases.outcome(board)?, ending: Ending::Adjudication })
        })
    }
}

fn ask<G: Game>(
    player: &mut dyn Player<G>,
    turn: &Turn<G>,
    clocks: Option<&mut Clocks>,
) -> Result<Choice<G::Move>, Forfeit> {
    let Some(clocks) = clocks else { return player.choose(turn) };
    let began = Instant::now();
    let choice = player.choose(turn)?;
    let in_time = clocks.charge(turn.game.side_to_move(), began.elapsed());
    if in_time { Ok(choice) } else { Err(Forfeit::OutOfTime) }
}

fn forfeit(game: &impl Game, side: Side, name: &str, why: &Forfeit) -> GameResult {
    let ending = match why {
        Forfeit::OutOfTime => Ending::OutOfTime,
        Forfeit::IllegalMove(_) => Ending::IllegalMove,
        Forfeit::Abandonment(_) => Ending::Abandonment,
    };
    if ending == Ending::OutOfTime && !game.can_win(!side) {
        warn!("{name} ran out of time, and draws since its opponent has only a king");
        return GameResult { outcome: Outcome::Draw, ending };
    }
    warn!("{name} loses a game: {why}");
    GameResult { outcome: Outcome::Win(!side), ending }
}
