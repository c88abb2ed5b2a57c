//! Whole PGN files, for the analysis page.

use pawl_club::PgnFile;
use serde_json::{Value, json};

use crate::{assert_refused, shown};

fn read(text: &str) -> Value {
    shown(PgnFile::read(text.as_bytes()))
}

/// Each move with the place of its parent, such as `0:e4`.
fn outline(game: &Value) -> String {
    let named = |it: &Value| format!("{}:{}", it["parent"], it["step"]["san"].as_str().unwrap());
    game["moves"].as_array().unwrap().iter().map(named).collect::<Vec<_>>().join(" ")
}

#[test]
fn tags_variations_comments_glyphs_and_later_games_are_kept() {
    let file = read(
        "[Event \"A \\\"study\\\"\"]\n[ECO \"C20\"]\n\n{Start} 1. e4!? $14 {Two\nlines} ({Or} 1. d4 d5 \
         (1... Nf6 1-0) 2. c4) 1... e5 ; the same\n2. Nf3 +- 1-0\n\n1. e4 Pf6 2. Pc3\n[White \"Cy\"]\n1. c4 *",
    );
    let game = &file["games"][0];
    assert_eq!(game["tags"], json!([["Event", "A \"study\""], ["ECO", "C20"]]));
    assert_eq!(outline(game), "0:e4 0:d4 2:d5 2:Nf6 3:c4 1:e5 6:Nf3");
    assert_eq!((&game["comment"], &game["result"]), (&json!("Start"), &json!("1-0")));
    let moves = &game["moves"];
    assert_eq!((&moves[0]["glyphs"], &moves[6]["glyphs"]), (&json!([5, 14]), &json!([18])));
    let comments = [&moves[0]["comment"], &moves[1]["introduction"], &moves[5]["comment"]];
    assert_eq!(comments, ["Two lines", "Or", "the same"]);
    assert_eq!(outline(&file["games"][1]), "0:e4 1:Nf6 2:Nc3");
    assert_eq!(outline(&file["games"][2]), "0:c4");
    assert_eq!((&file["faults"], &file["has_more"]), (&json!([]), &json!(false)));
}

#[test]
fn whatever_is_left_out_is_reported() {
    let file = read("1. e4 (1. d4 -- 2. c4) e5 2. Ke3 Nf6 *\n[Variant \"Atomic\"]\n1. e4 *");
    assert_eq!(outline(&file["games"][0]), "0:e4 0:d4 1:e5");
    assert_eq!(file["faults"][0], "game 1: at move 1, \"--\" is a null move");
    assert_eq!(file["faults"][1], "game 1: at move 2, \"Ke3\" is illegal");
    assert!(file["faults"][2].as_str().unwrap().starts_with("game 2: it is a game of \"Atomic\""));

    let long = read(&"1. e4 *\n".repeat(501));
    assert_eq!((long["games"].as_array().unwrap().len(), &long["has_more"]), (500, &json!(true)));
    let deep = read(&format!("1. e4 {}", "(1. d4 ".repeat(1000)));
    assert_eq!(deep["faults"], json!(["game 1: variations are nested more than 100 deep"]));
    assert_refused(PgnFile::read(b"Dear Ana,"), "\"Dear\" is not a move");
}
