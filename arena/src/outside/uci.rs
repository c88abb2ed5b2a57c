//! A game as an engine is told it, and a score as an engine tells it.

use pawl_games::chess::{Chess, is_chess960, write_fen, write_move};
use pawl_games::{Game, Opening, Ply};

use crate::players::Turn;

/// The `position` command, for an engine that is set to `chess960` or is not.
pub(super) fn position(turn: &Turn<Chess>, chess960: bool) -> String {
    let Opening { start, moves } = turn.opening;
    let mut game: Chess = turn.opening.start_game().expect("the game began there");
    let mut given = moves.as_slice();
    // An opening may use up the last right that made a game one of Chess960. The engine then plays
    // standard chess, and could not follow those moves.
    if is_chess960(game.board()) && !chess960 {
        game = turn.opening.play_out().expect("the opening was played");
        given = &[];
    }
    let mut command = match start.as_str() {
        "" => "position startpos".to_owned(),
        _ => format!("position fen {}", write_fen(game.board())),
    };
    // Some engines crash on the word without a move after it.
    if given.len() + turn.plies.len() > 0 {
        command += " moves";
    }
    for &code in given.iter().chain(turn.plies.iter().map(|ply| &ply.mv)) {
        let mv = game.decode(code).expect("the move was played");
        command.extend([" ", &write_move(game.board(), mv, chess960)]);
        game.play(mv);
    }
    command
}

/// The score of the best line in the words of an `info` line, as records keep it. A bound is none.
pub(super) fn read_score(words: &[&str]) -> Option<i16> {
    let words = words.split(|&word| word == "string").next()?;
    let after = |name| words.iter().skip_while(|&&word| word != name).nth(1)?.parse::<i32>().ok();
    let is_bound = words.iter().any(|word| ["lowerbound", "upperbound"].contains(word));
    if is_bound || after("multipv").is_some_and(|rank| rank > 1) {
        return None;
    }
    let longest = Ply::LONGEST_MATE / 2;
    let largest = Ply::MATE - Ply::LONGEST_MATE - 1;
    let score = match after("mate").map(|moves| moves.clamp(-longest, longest)) {
        Some(moves @ 1..) => Ply::MATE - (2 * moves - 1),
        Some(moves) => -Ply::MATE - 2 * moves,
        None => after("cp")?.clamp(-largest, largest),
    };
    Some(score as i16)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(start: &str, moves: &str) -> String {
        let code = |mv: &str| Chess::encode(mv.parse().unwrap());
        let opening = Opening { start: start.into(), moves: moves.split(' ').map(code).collect() };
        let game: Chess = opening.play_out().unwrap();
        let turn = Turn { game: &game, opening: &opening, plies: &[], clocks: None };
        position(&turn, is_chess960(game.board()))
    }

    #[test]
    fn an_engine_is_told_the_opening_in_the_notation_that_it_is_set_to() {
        let standard = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";
        assert_eq!(told(standard, "e1h1"), format!("position fen {standard} moves e1g1"));
        let chess960 = "rk6/p7/8/8/8/8/8/RK6 w Aa - 0 1";
        assert_eq!(told(chess960, "b1a1"), format!("position fen {chess960} moves b1a1"));
    }

    #[test]
    fn an_opening_that_ends_chess960_is_given_as_the_position_after_it() {
        let command = told("1k6/8/8/8/8/8/8/RK6 w A - 0 1", "b1a1");
        assert_eq!(command, "position fen 1k6/8/8/8/8/8/8/2KR4 b - - 1 1");
    }

    #[test]
    fn only_the_best_lines_score_is_read_and_a_mate_counts_in_plies() {
        let score = |line: &str| read_score(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(score("depth 9 multipv 1 score cp -35 pv e2e4"), Some(-35));
        assert_eq!(score("score mate 2"), Some(31_997));
        assert_eq!(score("score mate -2"), Some(-31_996));
        assert_eq!(score("multipv 2 score cp 10"), None);
        assert_eq!(score("depth 8 score cp 900 lowerbound nodes 5"), None);
        assert_eq!(score("score upperbound mate -3"), None);
        assert_eq!(score("string score cp 10"), None);
    }
}
