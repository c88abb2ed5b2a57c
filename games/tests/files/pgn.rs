use std::io::{Read, Write};

use pawl_games::chess::Chess;
use pawl_games::files::{MAX_PLIES, Reader, write_viri};
use pawl_games::{Ending, Entry, Game, Outcome};

use crate::{entries, game, read};

const CLEAN: &str = "[Event \"?\"]\n[White \"Réti\"]\n[Result \"1/2-1/2\"]\n\n\
    1. e4 d5 2. e5 f5 3. exf6 Nc6 4. fxg7 Bd7 5. gxh8=N e6 6. Nf3 Qe7 7. Bb5 O-O-O 8. O-O 1/2-1/2\n\n";

#[test]
fn the_moves_are_the_ones_that_were_written() {
    let moves = "e2e4 d7d5 e4e5 f7f5 e5f6 b8c6 f6g7 c8d7 g7h8n e7e6 g1f3 d8e7 f1b5 e8a8 e1h1";
    let expected: Vec<_> = moves.split(' ').map(|mv| Chess::encode(mv.parse().unwrap())).collect();
    let game = game(CLEAN);
    assert_eq!(game.plies.iter().map(|ply| ply.mv).collect::<Vec<_>>(), expected);
    assert_eq!(game.players[0].as_str(), "Réti");
    assert_eq!(game.conclusion.outcome, Outcome::Draw);
}

#[test]
fn any_encoding_line_end_or_packing_reads_like_a_clean_file() {
    let twice = CLEAN.repeat(2);
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(CLEAN.as_bytes()).unwrap();
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    bzip2.write_all(CLEAN.as_bytes()).unwrap();
    let mut xz =
        lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    xz.write_all(CLEAN.as_bytes()).unwrap();
    let saved: [Vec<u8>; 12] = [
        bzip2.finish().unwrap().repeat(2),
        xz.finish().unwrap().repeat(2),
        format!("{CLEAN}\0\0\0{CLEAN}").into(),
        format!("\u{feff}{CLEAN}").repeat(2).into(),
        (twice.replace('\n', "\r\n") + "\u{1a}").into(),
        twice.replace('\n', "\r").into(),
        twice.replace('\n', " ").into(),
        twice.chars().map(|letter| letter as u8).collect(),
        utf16(&format!("\u{feff}{twice}"), u16::to_le_bytes),
        utf16(&twice, u16::to_be_bytes),
        gzip.finish().unwrap().repeat(2),
        zstd::encode_all(CLEAN.as_bytes(), 0).unwrap().repeat(2),
    ];
    for (index, file) in saved.iter().enumerate() {
        assert_eq!(entries(file), entries(&twice), "{index}");
    }
}

#[test]
fn what_people_add_or_leave_out_makes_no_difference() {
    for (clean, typed) in [
        ("[Event", "Games (from the club {sic\n1. Introduction\n2024\n%escape\n\n  [Event"),
        ("\n[White", "\n\n[Site \"a \"b\" [c]\"]\n[White"),
        (
            "1. e4 d5 2. e5",
            "{ start\n\n[%clk 1:00] } 1.e4!?$1 1...d5 (1... e5 {)} (1... c5 1-0) 2. d4) ; (\n2 e5 ±",
        ),
        ("3. exf6", "3. e5:f6 e.p."),
        ("3. exf6", "3. exf6e.p."),
        ("Nc6", "3… ♞c6"),
        ("Bd7", "bd7"),
        ("Bb5", "Lf1–b5+"),
        ("gxh8=N", "g7h8n"),
        ("gxh8=N", "gxh8(N)"),
        ("e6 6. Nf3", "E6\u{a0}6. NGF3"),
        ("O-O-O 8. O-O", "0-0-0 8.0–0"),
        ("O-O-O 8. O-O", "e8c8 8. e1h1"),
        (" 1/2-1/2\n", " ½–½ {agreed}\nThanks for reading!\n"),
        (" 1/2-1/2\n\n", ""),
        ("[Result \"1/2-1/2\"]\n", ""),
    ] {
        assert_eq!(game(CLEAN.replace(clean, typed)), game(CLEAN), "{typed}");
    }
}

#[test]
fn games_without_tags_or_results_are_told_apart() {
    let file = "1. e4 e5 2. Nf3\n1. d4 d5 1-0 1. c4 c5 *\n[Event \"a\"]\n[Event \"b\"]\n1. f4";
    let plies = |entry| pawl_games::Opening::from(entry).moves.len();
    assert_eq!(entries(file).into_iter().map(plies).collect::<Vec<_>>(), [3, 2, 2, 0, 1]);
}

#[test]
fn a_broken_game_is_named_by_line_and_costs_no_other() {
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ".repeat(MAX_PLIES / 4);
    for (broken, line, reason) in [
        ("\n1. e4 e5\n2. Ke3 Nc6 1-0", 10, "2. Ke3 is illegal"),
        ("1. Nf3 e5 2. d3 e4 3. Nd2 *", 8, "3. Nd2 fits more than one move"),
        ("1. e4 -- 2. d4 *", 8, "1... -- is a null move"),
        ("1. e4 \u{1b}[2Jx *", 8, "is not a move"),
        ("[Variant \"Atomic\"]\n1. e4 *", 7, "\"Atomic\", not of chess"),
        ("[FEN \"8/8/8/8/8/8/8/8 w\"]\n*", 7, "exactly one king"),
        ("[Result \"1-0\"]\n1. e4 0-1", 7, "Result tag"),
        ("1. f3 e5 2. g4 Qh4# 1-0", 7, "ends in mate"),
        ("1. e4 { and so", 7, "comment is never closed"),
        ("1. e4 (1. d4 d5 1-0", 7, "variation is never closed"),
        (&format!("1. e4 {} *", "(".repeat(100_000)), 8, "nested over 100"),
        (&format!("{shuffle} e4 *"), 8, "over 10000 plies"),
        (&format!("1. e4 {{{}}} *", "x".repeat(1 << 20)), 8, "over 1 MiB"),
    ] {
        let found = read(format!("{CLEAN}[Event \"x\"]\n{broken}\n\n{CLEAN}"));
        let [before, Err(skipped), after] = &found[..] else { panic!("{reason}: {found:?}") };
        assert!(skipped.line == line && skipped.reason.contains(reason), "{reason}: {skipped}");
        assert!(before.is_ok() && before == after && !skipped.reason.contains('\u{1b}'));
    }
    assert_eq!(game(format!("{shuffle} 1-0")).plies.len(), MAX_PLIES);
}

#[test]
fn an_endless_line_ends_the_file() {
    let found: Vec<_> =
        Reader::new(CLEAN.as_bytes().chain(std::io::repeat(b'x'))).unwrap().collect();
    assert!(matches!(&found[..], [Ok(_), Err(skipped)] if skipped.line == 7), "{found:?}");
}

#[test]
fn a_packed_file_that_is_cut_short_gives_its_whole_games_and_says_so() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    gzip.write_all(CLEAN.repeat(3).as_bytes()).unwrap();
    let packed = gzip.finish().unwrap();
    let found = read(&packed[..packed.len() - 40]);
    assert!(
        matches!(&found[..], [Ok(_), Ok(_), Err(skipped)] if skipped.reason.contains("unreadable")),
        "{found:?}"
    );
}

#[test]
fn scores_are_taken_from_the_right_side_and_for_the_right_position() {
    let scores =
        |moves: &str| -> Vec<_> { game(moves).plies.iter().map(|ply| ply.mover_score).collect() };
    assert_eq!(
        scores("1. e4 {+0.25/9 1s} e5 {-0.30/9} 2. Nf3 {-M4/9} *"),
        [Some(25), Some(-30), Some(-31_996)]
    );
    assert_eq!(
        scores("1. e4 {[%eval 0.25]} e5 {[%eval\n30,12]} 2. Nf3 {[%eval #-2]} a6 *"),
        [None, Some(-25), Some(30), Some(31_997)]
    );
    assert_eq!(scores("1. e4 {(d4) +0.25/9} e5 {0.00/9} *"), [Some(25), Some(0)]);
    assert_eq!(scores("1. e4 {+0.25/9} e5 {−0.30/9} *"), [Some(25), Some(-30)]);
    assert_eq!(scores("1. e4 {-0.10/9} e5 {0.25/9} *"), [None, None]);
    assert_eq!(scores("1. e4 {1/2 of all games} e5 {3.5 points} *"), [None, None]);
}

#[test]
fn an_unfinished_game_is_trained_on_only_where_it_has_a_score() {
    let game = game("1. e4 e5 {-1.00/9} 2. Nf3 {+1.00/9} Nc6 *");
    assert_eq!(game.conclusion.ending, Ending::Unfinished);
    assert_eq!(game.quiet_positions(), 2);
    let mut positions = Vec::new();
    Entry::Game(game).label(&mut positions).unwrap();
    let black = positions[0].td_target();
    let white = positions[1].td_target();
    assert!(
        (white - 0.562).abs() < 0.001 && (black + white - 1.0).abs() < 0.001,
        "{black} {white}"
    );
    assert_eq!(positions[0].mover_half_points, None);
}

#[test]
fn a_result_is_learnt_from_in_any_format_unless_it_is_a_forfeit() {
    let [resigned, flagged] =
        ["normal", "Time forfeit"].map(|why| game(format!("[Termination \"{why}\"] 1. e4 e5 0-1")));
    assert_eq!(resigned.quiet_positions(), 2);
    assert_eq!(flagged.quiet_positions(), 0);
    assert_eq!(game(write_viri(&resigned).unwrap().unwrap()).quiet_positions(), 2);
    assert_eq!(write_viri(&flagged), Ok(None));
}
