//! A game as a board shows it.

use pawl_club::{Step, janggi};
use pawl_games::chess::{Chess, write_fen};
use pawl_games::janggi::Janggi;
use pawl_games::{Game, GameKind, GameResult, Opening, Ply, Record, Side};
use serde::Serialize;
use utoipa::ToSchema;

use crate::coordinator::game_named;
use crate::problem::Problem;

/// A game that the pages have a board for.
pub(crate) trait Shown: Game {
    fn start(&self) -> String;
    fn step(&self, mv: Self::Move) -> Step;
}

impl Shown for Chess {
    fn start(&self) -> String {
        write_fen(self.board())
    }

    fn step(&self, mv: Self::Move) -> Step {
        Step::new(self.board(), mv)
    }
}

impl Shown for Janggi {
    fn start(&self) -> String {
        self.fen()
    }

    fn step(&self, mv: Self::Move) -> Step {
        janggi::step(self, mv)
    }
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Replay {
    /// A net's id, or a player's name. In Janggi, White is Cho.
    white: String,
    black: String,
    /// The FEN before the first move.
    start: String,
    moves: Vec<ScoredStep>,
    /// `1-0`, `0-1` or `½-½` once it has ended, or `*` for an imported game that never did.
    result: Option<String>,
    /// How it ended, for people.
    ending: Option<&'static str>,
}

#[derive(Serialize, ToSchema)]
struct ScoredStep {
    #[serde(flatten)]
    step: Step,
    /// The score of the search that chose the move, in centipawns for White; ±(32,000 − plies) for
    /// a mate.
    score: Option<i32>,
    /// Whether it belongs to the opening, which the players were given.
    opening: bool,
}

impl Replay {
    pub(crate) fn of(game: &str, record: &Record) -> Result<Self, Problem> {
        let so_far = match game_named(game) {
            GameKind::Chess => Self::so_far::<Chess>,
            GameKind::Janggi => Self::so_far::<Janggi>,
        };
        let GameResult { outcome, ending } = record.conclusion;
        let result = Some(outcome.to_string());
        let ending = Some(ending.name());
        Ok(Self { result, ending, ..so_far(&record.players, &record.opening, &record.plies)? })
    }

    pub(crate) fn so_far<G: Shown>(
        players: &[String; 2],
        opening: &Opening,
        plies: &[Ply],
    ) -> Result<Self, Problem> {
        let mut game: G = opening.start_game().map_err(Problem::invalid)?;
        let start = game.start();
        let given = opening.moves.iter().map(|&code| (code, None, true));
        let played = plies.iter().map(|ply| (ply.mv, ply.mover_score, false));
        let step = |(code, score, opening): (_, Option<i16>, _)| {
            let mv = game.decode_recorded(code)?;
            let sign = if game.side_to_move() == Side::First { 1 } else { -1 };
            let step = game.step(mv);
            game.play(mv);
            Some(ScoredStep { step, score: score.map(|score| sign * i32::from(score)), opening })
        };
        let moves: Option<_> = given.chain(played).map(step).collect();
        let moves = moves.ok_or_else(|| Problem::invalid("the game has an illegal move"))?;
        let [white, black] = players.clone();
        Ok(Self { white, black, start, moves, result: None, ending: None })
    }
}
