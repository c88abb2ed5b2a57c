//! The rules of Janggi.

use pawl_games::janggi::Janggi;
use pawl_games::{Ending, Game, GameResult, Outcome, Rng, Side, perft};

fn after(fen: &str, moves: &str) -> Janggi {
    let mut game = Janggi::from_notation(fen).unwrap();
    for text in moves.split_whitespace() {
        assert_eq!(game.conclusion(), None, "before {text}");
        game.play(game.read_move(text).unwrap_or_else(|| panic!("{text} is illegal")));
    }
    game
}

fn targets(fen: &str, from: &str) -> String {
    let moves = after(fen, "").legal_moves().into_iter().map(|mv| mv.to_string());
    let mut targets: Vec<_> =
        moves.filter_map(|mv| Some(mv.strip_prefix(from)?.to_owned())).collect();
    targets.sort();
    targets.join(" ")
}

fn won(winner: Side, ending: Ending) -> Option<GameResult> {
    Some(GameResult { outcome: Outcome::Win(winner), ending })
}

#[test]
fn there_are_as_many_lines_as_fairy_stockfish_counts() {
    assert_eq!(perft(&Janggi::default(), 3), 33_000);
    let palaces = "3akc3/4a4/3P1R3/2n6/4b4/1C2p4/9/3r1c3/4AN3/3CK1B2 w - - 0 1";
    assert_eq!(perft(&after(palaces, ""), 3), 39_524);
}

#[test]
fn a_cannon_needs_a_screen_and_neither_jumps_nor_takes_a_cannon() {
    assert_eq!(targets("5k3/9/9/c8/9/p8/9/9/9/C1c1K4 w - - 0 1", "a1"), "a6");
    assert_eq!(targets("5k3/9/9/9/9/9/9/9/4K4/3C5 w - - 0 1", "d1"), "f3");
}

#[test]
fn a_soldier_in_the_palace_goes_forward_along_its_diagonals() {
    assert_eq!(targets("5k3/9/3P5/9/9/9/9/9/9/4K4 w - - 0 1", "d8"), "c8 d9 e8 e9");
    assert_eq!(targets("5k3/9/4P4/9/9/9/9/9/9/3K5 w - - 0 1", "e8"), "d8 e9 f8");
}

#[test]
fn two_passes_end_the_game_by_counting_and_han_has_a_point_and_a_half() {
    assert_eq!(after("startpos", "e2e2").conclusion(), None);
    let level = after("startpos", "e2e2 e9e9").conclusion().unwrap();
    assert_eq!(level.outcome, Outcome::Win(Side::Second));
    let a_soldier_up = after("5k3/9/9/9/9/9/P8/9/9/3K5 w - - 0 1", "d1d1 f10f10");
    assert_eq!(a_soldier_up.conclusion(), won(Side::First, level.ending));
}

#[test]
fn facing_kings_are_parted_or_a_pass_ends_the_game() {
    let fen = "4k4/9/9/9/9/r8/9/9/9/3K5 w - - 0 1";
    let facing = after(fen, "d1e1");
    let moves: Vec<_> = facing.legal_moves().iter().map(ToString::to_string).collect();
    assert!(moves.contains(&"a5e5".into()) && !moves.contains(&"a5b5".into()), "{moves:?}");
    assert_eq!(after(fen, "d1e1 e10e10").conclusion(), won(Side::Second, Ending::Bikjang));
}

#[test]
fn a_third_repetition_is_counted_unless_one_side_checked_throughout() {
    let fen = "5k3/9/9/9/9/R8/9/9/9/3K5 w - - 0 1";
    let shuffle = "a5b5 f10f9 b5a5 f9f10 ";
    assert_eq!(after(fen, shuffle).conclusion(), None);
    assert_eq!(after(fen, &shuffle.repeat(2)).conclusion(), won(Side::First, Ending::Repetition));
    let checks = "a9a10 f10f9 a10a9 f9f10 ".repeat(2);
    let checked = after("5k3/R8/9/9/9/9/9/9/9/3K5 w - - 0 1", &checks);
    assert_eq!(checked.conclusion(), won(Side::Second, Ending::PerpetualCheck));
}

#[test]
fn positions_and_moves_of_random_games_read_back() {
    let mut rng = Rng::new(1);
    for _ in 0..20 {
        let mut game = Janggi::from_notation(&Janggi::random_start(&mut rng)).unwrap();
        for _ in 0..150 {
            let moves = game.legal_moves();
            let mv = moves[rng.below(moves.len())];
            assert_eq!(game.decode(Janggi::encode(mv)), Some(mv));
            assert_eq!(game.read_move(&mv.to_string()), Some(mv));
            game.play(mv);
            if game.conclusion().is_some() {
                break;
            }
            let read = Janggi::from_notation(&game.fen()).unwrap();
            assert_eq!(read.fen(), game.fen());
            assert_eq!(read.key(), game.key());
        }
    }
}

#[test]
fn impossible_positions_are_refused() {
    for fen in [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "9/9/9/9/9/9/9/9/9/4K4 w - - 0 1",
        "k8/9/9/9/9/9/9/9/9/4K4 w - - 0 1",
        "5k4/9/9/9/9/9/9/9/9/4K4 w - - 0 1",
    ] {
        assert!(Janggi::from_notation(fen).is_err(), "{fen}");
    }
}
