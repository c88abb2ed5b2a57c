//! A game as a board shows it.

use cozy_chess::util::display_san_move;
use cozy_chess::{Color, Square};
use pawl_games::chess::{Chess, write_fen, write_move};
use pawl_games::{Conclusion, Ending, Game, Opening, Outcome, Ply, Record, Side};
use serde::Serialize;
use utoipa::ToSchema;

use crate::problem::Problem;

#[derive(Serialize, ToSchema)]
pub(crate) struct Replay {
    /// A net's id, or a player's name.
    white: String,
    black: String,
    /// The FEN before the first move.
    start: String,
    moves: Vec<Step>,
    /// `1-0`, `0-1` or `½-½` once it has ended, or `*` for an imported game that never did.
    result: Option<&'static str>,
    /// How it ended, for people.
    ending: Option<&'static str>,
}

#[derive(Serialize, ToSchema)]
struct Step {
    san: String,
    uci: String,
    /// The position after it.
    fen: String,
    /// The square of a king that it checks.
    check: Option<String>,
    /// The mover's search score, in centipawns for White; ±(32,000 − plies) for a mate.
    score: Option<i32>,
    /// Whether it belongs to the opening, which the players were given.
    opening: bool,
}

impl Replay {
    pub(crate) fn of(record: &Record) -> Result<Self, Problem> {
        let Conclusion { outcome, ending } = record.conclusion;
        let (result, ending) = (Some(result(outcome)), Some(ending_name(ending)));
        Ok(Self {
            result,
            ending,
            ..Self::so_far(&record.players, &record.opening, &record.plies)?
        })
    }

    pub(crate) fn so_far(
        players: &[String; 2],
        opening: &Opening,
        plies: &[Ply],
    ) -> Result<Self, Problem> {
        let mut game: Chess = opening.start_game().map_err(Problem::invalid)?;
        let start = write_fen(game.board());
        let given = opening.moves.iter().map(|&code| (code, None, true));
        let played = plies.iter().map(|ply| (ply.mv, ply.mover_score, false));
        let step = |(code, score, opening): (_, Option<i16>, _)| {
            let (mv, before) = (game.decode(code)?, game.board().clone());
            game.play(mv);
            let (after, sign) =
                (game.board(), if before.side_to_move() == Color::White { 1 } else { -1 });
            let checked: Option<Square> =
                (!after.checkers().is_empty()).then(|| after.king(after.side_to_move()));
            Some(Step {
                san: display_san_move(&before, mv).to_string(),
                uci: write_move(&before, mv, false),
                fen: write_fen(after),
                check: checked.map(|square| square.to_string()),
                score: score.map(|score| sign * i32::from(score)),
                opening,
            })
        };
        let moves: Option<_> = given.chain(played).map(step).collect();
        let moves = moves.ok_or_else(|| Problem::invalid("the game has an illegal move"))?;
        let [white, black] = players.clone();
        Ok(Self { white, black, start, moves, result: None, ending: None })
    }
}

pub(crate) fn result(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(Side::First) => "1-0",
        Outcome::Win(Side::Second) => "0-1",
        Outcome::Draw => "½-½",
        Outcome::Unknown => "*",
    }
}

pub(crate) fn ending_name(ending: Ending) -> &'static str {
    match ending {
        Ending::Checkmate => "checkmate",
        Ending::Stalemate => "stalemate",
        Ending::Repetition => "repetition",
        Ending::FiftyMoves => "fifty moves",
        Ending::InsufficientMaterial => "insufficient material",
        Ending::MoveLimit => "move limit",
        Ending::Adjudication => "adjudication",
        Ending::OutOfTime => "out of time",
        Ending::IllegalMove => "illegal move",
        Ending::Abandonment => "abandonment",
        Ending::Declared => "resignation or agreement",
        Ending::Unfinished => "no result",
    }
}
