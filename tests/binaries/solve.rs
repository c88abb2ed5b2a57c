//! `pawl solve` and `pawl usi`.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::stage::{PAWL, Stage};

const CHESS: &str = "k7/8/2K5/8/8/8/8/7R w - - bm #2;";
const SHOGI: &str = "4k4/9/4P4/9/9/9/9/9/9 b G 1";

#[test]
fn a_position_is_solved_and_a_bad_one_explained() {
    let stage = Stage::new();
    let solve = |position| stage.command(PAWL, "solve").arg(position).output().unwrap();
    let said = String::from_utf8(solve(CHESS).stdout).unwrap();
    assert!(said.starts_with("Mate in 2, proven shortest") && said.contains('#'), "{said}");
    assert!(solve("startpos moves 7g7f").stdout.starts_with(b"No mate"));
    let refused = solve("4k4/9/9/9/9/9/9/9/9 b 5G 1");
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8(refused.stderr).unwrap().contains("more than 4 golds"));
    stage.assert_fails("solve missing.epd", 1, "cannot be read as a file");
}

#[test]
fn a_file_may_mix_games_names_and_broken_lines() {
    let stage = Stage::new();
    let file =
        format!("\u{feff}# mine\r\n{CHESS}\r\n\r\nnonsense\r\n1\tfirst\t{SHOGI} moves G*5b\r\n");
    fs::write(stage.path("problems"), file).unwrap();
    let report = stage.json("solve problems");
    assert_eq!(report["problems"][0]["plies"], 3);
    assert_eq!(report["problems"][1]["line"][0], "G*5b");
    assert_eq!(report["skipped"][0]["line"], 4);
    assert_eq!(stage.json("solve problems --plies 1")["problems"][0]["result"], "no_mate");
}

#[test]
fn usi_keeps_a_log_of_both_directions() {
    let stage = Stage::new();
    let mut usi = stage.command(env!("CARGO_BIN_EXE_pawl-usi"), "");
    let mut usi = usi.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let input =
        format!("setoption name WriteDebugLog value my log\nposition sfen {SHOGI}\ngo mate 9000\n");
    usi.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    assert!(usi.wait().unwrap().success());
    let log = fs::read_to_string(stage.path("my log")).unwrap();
    assert!(log.contains("> go mate 9000\n") && log.ends_with("< checkmate G*5b\n"), "{log}");
}

#[test]
fn a_position_is_found_among_the_columns_of_a_table() {
    let stage = Stage::new();
    let fen = "k7/8/2K5/8/8/8/8/7R w - - 0 1";
    let table = format!("id,fen,plies\np1,{fen},3\n\"p 2\";\"{fen}\"\n3\t{fen}\t3\n");
    std::fs::write(stage.path("problems.csv"), table).unwrap();
    let solved = stage.json("solve problems.csv");
    assert!((0..3).all(|row| solved["problems"][row]["plies"] == 3), "{solved}");
    assert_eq!(solved["skipped"], serde_json::json!([]));
}

#[test]
fn a_problem_goes_from_csa_to_kif_as_composers_count_it_with_its_other_solutions() {
    let stage = Stage::new();
    fs::write(stage.path("problem.CSA"), "P-11OU12FU22FU00KI\nP+33KE99HI\n+\n").unwrap();
    let strict = &stage.json("solve problem.CSA")["problems"][0];
    assert_eq!(strict["position"], "8k/7pp/6N2/9/9/9/9/9/R8 b g 1");
    assert_eq!(strict["plies"], 3);

    let solved =
        stage.json("solve problem.CSA --skip-futile-drops --other-solutions --kif out.kif");
    assert_eq!(solved["plies"], 1);
    let others = solved["other_solutions"].as_array().unwrap();
    let mates =
        others.iter().filter(|other| other["ply"] == 1 && other["result"] == "mate").count();
    assert!(mates > 0, "{solved}");
    let written = fs::read(stage.path("out.kif")).unwrap();
    let variation = b"\x95\xcf\x89\xbb\x81\x46";
    assert_eq!(written.windows(6).filter(|bytes| bytes == variation).count(), mates);
    assert_eq!(stage.json("solve out.kif")["problems"][0]["position"], solved["position"]);

    let both =
        stage.stdout("solve problem.CSA --skip-futile-drops --other-solutions --multi-pv 50");
    assert!(both.matches("Mate in").count() > mates && !both.contains("At ply 1:"), "{both}");

    stage.assert_fails("solve problem.CSA --kif out.txt", 2, "end its name in .kif");
    fs::write(stage.path("game.csa"), "PI\n+\n+7776FU\n").unwrap();
    stage.assert_fails("solve game.csa", 1, "it has no diagram");
}
