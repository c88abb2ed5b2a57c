//! Positions, and games that are read from text.

use pawl_club::{Line, Transcript};
use serde_json::{Value, json};

use crate::{assert_refused, given, sans, shown};

fn line(start: &str, moves: &str) -> Line {
    given(json!({ "start": start, "moves": moves.split_whitespace().collect::<Vec<_>>() }))
}

fn legal(position: &Value, uci: &str) -> Value {
    let steps = position["legal"].as_array().unwrap();
    steps.iter().find(|step| step["uci"] == uci).cloned().unwrap_or_default()
}

#[test]
fn a_position_lists_castling_en_passant_and_promotions_as_a_board_needs_them() {
    let position = shown(line("4k3/1P3p2/8/4P3/8/8/8/4K2R b K - 0 1", "f7f5").position());
    assert_eq!(legal(&position, "e1g1")["san"], "O-O");
    assert_eq!(legal(&position, "e5f6")["capture"], true);
    assert_eq!(legal(&position, "e5e6")["capture"], false);
    assert_eq!(legal(&position, "b7b8q")["check"], "e8");
    assert_eq!(legal(&position, "b7b8n")["check"], Value::Null);
}

#[test]
fn each_ending_is_named() {
    for (start, moves, result, ending) in [
        ("", "f2f3 e7e5 g2g4 d8h4", "0-1", "checkmate"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7", "½-½", "stalemate"),
        ("", "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8", "½-½", "repetition"),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 80", "b1b2", "½-½", "fifty"),
        ("7k/8/8/8/8/8/1r6/KB6 w - - 0 1", "a1b2", "½-½", "material"),
    ] {
        let verdict = &shown(line(start, moves).position())["verdict"];
        assert_eq!(verdict["result"], result);
        assert!(verdict["ending"].as_str().unwrap().contains(ending), "{verdict}");
    }
    let twice = shown(line("", "g1f3 g8f6 f3g1 f6g8").position());
    assert_eq!(twice["verdict"], Value::Null);
}

#[test]
fn an_impossible_position_is_explained() {
    for (fen, cause) in [
        ("8/8/8/8/8/8/8/K7 w - - 0 1", "king"),
        ("k6P/8/8/8/8/8/8/K7 w - - 0 1", "pawn"),
        ("k6R/8/8/8/8/8/8/K7 w - - 0 1", "check"),
        ("8/8/8/8/8/8/k7/K7 w - - 0 1", "next to each other"),
    ] {
        assert_refused(line(fen, "").position(), cause);
    }
    assert_refused(line("", "e2e5").position(), "e2e5 is not a legal move");
    assert_refused(line("", &"e2e4 ".repeat(2001)).position(), "at most 2000 plies");
}

#[test]
fn text_is_read_as_a_fen_or_as_the_main_line_of_its_first_game() {
    let pgn = "\u{feff}[White \"Ana\"]\r\n\r\n1. e4 {best} e5 (1... c5) 2. Nf3 *\r\n\r\n1. d4 *";
    let game = shown(Transcript::read(pgn.as_bytes()));
    assert_eq!((&game["white"], sans(&game)), (&json!("Ana"), "e4 e5 Nf3".into()));
    assert_eq!(sans(&shown(Transcript::read(b"1. e4 e5 2. Nf3"))), "e4 e5 Nf3");
    let position = shown(Transcript::read(b"\n 7k/8/8/8/8/8/8/KR6 b - -\r\n"));
    assert_eq!(position["start"], "7k/8/8/8/8/8/8/KR6 b - - 0 1");
    assert_refused(Transcript::read(b" \n"), "no FEN or PGN");
    assert_refused(Transcript::read(b"1. e4 e5 2. Ke3 *"), "Ke3");
}
