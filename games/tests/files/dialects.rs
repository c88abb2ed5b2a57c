//! PGN as particular programs, servers and countries write it.

use pawl_games::files::Perspective;
use pawl_games::{Ending, Entry, Outcome};

use crate::{entries, game, read, read_with};

const MOVES: [&str; 10] = ["d4", "d5", "Nf3", "Nf6", "e3", "e6", "Bd3", "Bd6", "O-O", "O-O"];

/// A game in which each ply has the comment for its number.
fn commented(comment: impl Fn(usize) -> String) -> String {
    let moves = MOVES.iter().enumerate().map(|(ply, mv)| format!("{mv} {{{}}} ", comment(ply)));
    format!("[Event \"?\"]\n\n{} 1-0\n\n", moves.collect::<String>())
}

fn white_scores(entry: &Entry) -> Vec<i16> {
    let Entry::Game(game) = entry else { panic!("it is no game") };
    let scores = game.plies.iter().zip([1, -1].into_iter().cycle());
    scores.filter_map(|(ply, sign)| Some(sign * ply.mover_score?)).collect()
}

#[test]
fn scores_keep_their_meaning_whichever_view_they_take() {
    let for_mover = commented(|ply| ["+3.10/9", "-3.10/9"][ply % 2].into());
    let for_white = ["+3.10/9 1s", "3.10/9", "+3,10/9", "d=9, wv=3.10, mb=+0,"];
    for file in
        for_white.map(|comment| commented(|_| comment.into())).into_iter().chain([for_mover])
    {
        assert_eq!(white_scores(&entries(&file)[0]), [310; 10], "{file}");
    }
    let only_black = commented(|ply| ["", "+4.00/9"][ply % 2].into());
    assert_eq!(white_scores(&entries(only_black)[0]), [400; 5]);
}

#[test]
fn small_scores_take_the_view_of_their_file_or_else_are_left_out_with_a_note() {
    let small = commented(|_| "+0.30/9".into());
    let (alone, notes) = read_with(&small, |_| ()).unwrap();
    assert!(white_scores(&alone[0]).is_empty() && notes.contains("--scores-for"), "{notes}");
    let (told, _) = read_with(&small, |it| it.scores_for = Some(Perspective::White)).unwrap();
    assert_eq!(white_scores(&told[0]), [30; 10]);
    let (both, notes) = read_with(small + &commented(|_| "+2.00/9".into()), |_| ()).unwrap();
    assert_eq!(white_scores(&both[0]), [30; 10]);
    assert_eq!(notes, "Comments such as {+0.25/12} are scores for White.\n");
}

#[test]
fn book_moves_are_known_in_any_spelling_and_a_sentence_is_none() {
    for (comment, in_book) in
        [("Book", 2), ("book, mb=+0,", 2), ("book move 0s", 2), ("book says no", 0)]
    {
        let file = commented(|ply| if ply < 2 { comment.into() } else { String::new() });
        assert_eq!(game(file).opening.moves.len(), in_book, "{comment}");
    }
}

#[test]
fn a_forfeit_is_known_in_any_servers_words() {
    let ending = |tags: &str, end: &str| {
        game(format!("[White \"Time Lord\"]\n{tags}\n1. e4 e5 {end}\n")).conclusion.ending
    };
    for (tags, end, expected) in [
        ("[Termination \"Time Lord won on time\"]", "1-0", Ending::OutOfTime),
        ("[Termination \"Time Lord won by resignation\"]", "1-0", Ending::Declared),
        (
            "[Termination \"Game drawn by timeout vs insufficient material\"]",
            "1/2-1/2",
            Ending::OutOfTime,
        ),
        ("[Termination \"Time Lord won - game abandoned\"]", "1-0", Ending::Abandonment),
        (
            "[Termination \"adjudication\"]\n[TerminationDetails \"Black crashed\"]",
            "1-0",
            Ending::Abandonment,
        ),
        ("", "{Black forfeits on time} 1-0", Ending::OutOfTime),
        ("", "1-0 {Black's connection stalls}", Ending::Abandonment),
        ("", "{+0.10/5 1s, White makes an illegal move: e1e8} 0-1", Ending::IllegalMove),
        ("", "{Black resigned in time trouble} 1-0", Ending::Declared),
        ("", "{He nearly lost on time.} 2. Nf3 1-0", Ending::Declared),
    ] {
        assert_eq!(ending(tags, end), expected, "{tags} {end}");
    }
}

#[test]
fn a_malformed_tag_does_not_cut_a_game_in_two() {
    for odd in
        ["[Round 3]", "[Round]", "[Site 'a']", "Round \"3\"]", "[White \"A\"]", "stray words"]
    {
        let file = |variant| {
            format!(
                "[Event \"a\"]\n[White \"A\"]\n[Variant {variant}]\n{odd}\n[Result \"1-0\"]\n\n1. e4 e5 1-0\n"
            )
        };
        assert!(matches!(&read(file("Atomic"))[..], [Err(_)]), "{odd}");
        let chess = read(file("\"Standard\""));
        assert!(chess.len() == 1 && chess[0].is_ok() == (odd != "stray words"), "{odd}: {chess:?}");
    }
}

#[test]
fn piece_letters_are_read_in_the_language_in_which_the_game_is_legal() {
    let english = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. d4 Nxd4 5. Nxd4 exd4 6. c3 Qe7 7. Kf1 Rb8 *";
    for (name, letters) in [
        ("Dutch", ["K", "D", "T", "L", "P"]),
        ("French", ["R", "D", "T", "F", "C"]),
        ("Czech", ["K", "D", "V", "S", "J"]),
        ("Hungarian", ["K", "V", "B", "F", "H"]),
        ("Russian", ["Кр", "Ф", "Л", "С", "К"]),
    ] {
        let translate =
            |c: char| "KQRBN".find(c).map_or(c.to_string(), |piece| letters[piece].into());
        let (found, notes) =
            read_with(english.chars().map(translate).collect::<String>(), |_| ()).unwrap();
        assert!(found == entries(english) && notes.contains(name), "{name}: {notes}");
    }
    assert_eq!(game("1. e4 e5 2. Pf3 Pc6 *"), game("1. e4 e5 2. Nf3 Nc6 *"));
    assert_eq!(game("1. Pe4 Pe5 *"), game("1. e4 e5 *"));
    let either = "1. Pf3 Pf6 *";
    assert!(read_with(either, |_| ()).unwrap_err().contains("--language"));
    let (told, _) = read_with(either, |it| it.language = "dutch".parse().ok()).unwrap();
    assert_eq!(told, entries("1. Nf3 Nf6 *"));
}

#[test]
fn a_result_that_looks_like_castling_is_none() {
    for (moves, plies) in [
        ("", 0),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5", 6),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. 0-0", 7),
    ] {
        let game = game(format!("[Result \"0-0\"]\n\n{moves} 0-0\n"));
        assert!(
            game.plies.len() == plies && game.conclusion.outcome == Outcome::Unknown,
            "{moves}"
        );
    }
}
