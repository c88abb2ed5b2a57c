//! Janggi positions and moves, in the form that the pages take.

use pawl_games::Game;
use pawl_games::janggi::{Janggi, Move};

use crate::error::{Error, Result};
use crate::line::{Line, Position, Verdict, check_length};
use crate::step::Step;

/// The position after `line`.
pub fn position(line: &Line) -> Result<Position> {
    let game = play_through(line)?;
    let verdict = game.conclusion().map(Verdict::from);
    let legal = if verdict.is_some() { Vec::new() } else { game.legal_moves() };
    Ok(Position {
        fen: game.fen(),
        turn: game.side_to_move().into(),
        check: checked_point(&game),
        legal: legal.into_iter().map(|mv| step(&game, mv)).collect(),
        verdict,
    })
}

/// What `mv` is called, and what it leads to.
pub fn step(game: &Janggi, mv: Move) -> Step {
    let after = game.after(mv);
    Step {
        san: game.describe(mv),
        uci: mv.to_string(),
        fen: after.fen(),
        check: checked_point(&after),
        capture: game.is_capture(mv),
    }
}

pub(super) fn play_through(line: &Line) -> Result<Janggi> {
    check_length(line.moves.len())?;
    let mut game = match line.start.trim() {
        "" => Janggi::default(),
        fen => Janggi::from_notation(fen).map_err(Error::invalid)?,
    };
    for text in &line.moves {
        let mv = game.read_move(text).filter(|_| game.conclusion().is_none());
        game.play(mv.ok_or_else(|| Error::illegal_move(text))?);
    }
    Ok(game)
}

fn checked_point(game: &Janggi) -> Option<String> {
    let board = game.board();
    let side_to_move = game.side_to_move();
    board.is_in_check(side_to_move).then(|| board.king(side_to_move).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_without_a_start_has_the_usual_one_and_ends_with_its_game() {
        let after = |moves: &str| {
            let moves = moves.split_whitespace().map(Into::into).collect();
            position(&Line { start: String::new(), moves })
        };
        assert_eq!(after("").unwrap().legal.len(), 32);
        assert_eq!(after("e2e2 e9e9").unwrap().verdict.unwrap().result, "0-1");
        assert!(after("e2e2 e9e9 a4a5").is_err());
    }
}
