//! A game in the terminal, against an opponent whose moves are known.

use pawl_club::terminal::Table;
use pawl_games::Side;
use pawl_games::chess::read_fen;

use crate::scripted::scripted;

fn table(fen: &str, person: Side, replies: &'static str) -> Table {
    let opponent = scripted(replies);
    Table { start: read_fen(fen).unwrap(), person, opponent, colours: false, interactive: true }
}

fn transcript(table: Table, input: &str) -> String {
    let mut output = Vec::new();
    table.play(input.as_bytes(), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn a_game_goes_to_mate_through_a_takeback() {
    let table = table("startpos", Side::Second, "f2f3 a2a3 g2g4");
    let said = transcript(table, "\u{feff}1... e7e5\r\nundo\r\n\r\ne6 2...qh4\r\na6\r\npgn\r\n");
    for expected in [
        "script plays f2f3",
        "You win by checkmate.",
        "The game is over.",
        "1. f3 e6 2. g4 Qh4# 0-1",
        "[White \"script\"]",
    ] {
        assert!(said.contains(expected), "{expected}: {said}");
    }
    assert!(
        said.contains(" 1  R  N  B  K  Q  B  N  R\n")
            && said.contains("    h  g  f  e  d  c  b  a\n"),
        "{said}"
    );
}

#[test]
fn a_mistake_is_explained_and_changes_nothing() {
    let fen = "4r1k1/8/8/8/8/5N2/4B3/1N2K3 w - - 0 1";
    for (typed, expected) in [
        ("Nd2", "more than one move: Nbd2, Nfd2."),
        ("a2a3", "nothing stands on a2"),
        ("e8e7", "the rook on e8 is not yours"),
        ("e2d3", "the bishop on e2 is pinned, and can play no move"),
        ("b1b3", "the knight on b1 can play Na3, Nbd2, Nc3"),
        ("Kd4", "To d4 you can play Nd4"),
        ("O-O", "is illegal here"),
        ("hlep Nc3", "hlep is not a move or a command"),
        ("Nh7", "none of your pieces can go to h7"),
        ("undo", "no move to take back"),
    ] {
        let said = transcript(table(fen, Side::First, ""), &format!("{typed}\nfen"));
        assert!(said.contains(expected) && said.contains(fen), "{typed}: {said}");
    }
}

#[test]
fn a_mistake_in_a_pipe_is_an_error() {
    let table = Table { interactive: false, ..table("startpos", Side::First, "") };
    let error = table.play("e5 e4".as_bytes(), std::io::sink()).unwrap_err();
    assert!(error.to_string().contains("e5 is illegal"), "{error}");
}
