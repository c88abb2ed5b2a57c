//! A game as an engine is told it, and a score as an engine tells it.

use pawl_games::chess::{Chess, is_chess960, read_move, write_fen, write_move};
use pawl_games::janggi::Janggi;
use pawl_games::{Game, GameKind, MoveCode, Opening, Ply};

use crate::players::Turn;

/// A game that engines play by UCI.
pub trait UciGame: Game {
    /// Which game it is.
    const KIND: GameKind;

    /// The `position` command, for an engine that is set to `chess960` or is not.
    fn position_command(turn: &Turn<Self>, chess960: bool) -> String;

    /// The move that an engine means by `text`, if that is legal.
    fn read_best_move(&self, text: &str) -> Option<Self::Move>;
}

impl UciGame for Chess {
    const KIND: GameKind = GameKind::Chess;

    fn position_command(turn: &Turn<Self>, chess960: bool) -> String {
        let Opening { start, moves } = turn.opening;
        let mut game: Self = turn.opening.start_game().expect("the game began there");
        let mut given = moves.as_slice();
        // An opening may use up the last right that made a game one of Chess960. The engine then
        // plays standard chess, and could not follow those moves.
        if is_chess960(game.board()) && !chess960 {
            game = turn.opening.play_out().expect("the opening was played");
            given = &[];
        }
        let command = match start.as_str() {
            "" => "position startpos".to_owned(),
            _ => format!("position fen {}", write_fen(game.board())),
        };
        let write = |game: &Self, mv| write_move(game.board(), mv, chess960);
        command + &moves_from(game, given, turn.plies, write)
    }

    fn read_best_move(&self, text: &str) -> Option<Self::Move> {
        read_move(self.board(), text)
    }
}

/// The notation is Fairy-Stockfish's.
impl UciGame for Janggi {
    const KIND: GameKind = GameKind::Janggi;

    fn position_command(turn: &Turn<Self>, _: bool) -> String {
        let game: Self = turn.opening.start_game().expect("the game began there");
        let command = format!("position fen {}", game.fen());
        command + &moves_from(game, &turn.opening.moves, turn.plies, |_, mv| mv.to_string())
    }

    fn read_best_move(&self, text: &str) -> Option<Self::Move> {
        self.decode(Self::encode(self.read_move(text)?))
    }
}

/// The part of a `position` command that leads from `game` through `opening` and `plies`.
fn moves_from<G: Game>(
    mut game: G,
    opening: &[MoveCode],
    plies: &[Ply],
    write: impl Fn(&G, G::Move) -> String,
) -> String {
    let mut text = String::new();
    for &code in opening.iter().chain(plies.iter().map(|ply| &ply.mv)) {
        let mv = game.decode(code).expect("the move was played");
        // Some engines crash on the word `moves` without a move after it.
        text += if text.is_empty() { " moves " } else { " " };
        text += &write(&game, mv);
        game.play(mv);
    }
    text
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
        Chess::position_command(&turn, is_chess960(game.board()))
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
    fn an_engine_that_ignores_bikjang_has_played_an_illegal_move() {
        let game = Janggi::from_notation("4k4/9/9/9/9/9/9/9/4K4/R8 w").unwrap();
        let is_legal = |text| game.read_best_move(text).is_some();
        assert_eq!(["e2d2", "e2e2", "a1a2"].map(is_legal), [true, true, false]);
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
