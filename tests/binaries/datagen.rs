//! `pawl datagen`, on one machine and on the cluster.

use std::collections::BTreeSet;
use std::fs;

use crate::queue::{TESTING, toy};
use crate::stage::{Stage, count};
use crate::uci::ENGINE;

const OWN_OPENING: &str = "4k3/pppp4/8/8/8/8/4PPPP/4K3 w - - 0 1";
const LOPSIDED: &str = "4k3/8/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1";

/// Makes the engine `own`, whose genfens gives a level opening and a lopsided one in turns.
fn engine_with_genfens(stage: &Stage) {
    let script = format!(
        r#"#!/bin/sh
[ $# = 0 ] && exec {ENGINE} --net builtin
set -- $1
for _ in $(seq "$2"); do
    echo "info string genfens {OWN_OPENING}"
    echo "info string genfens {LOPSIDED}"
done
"#
    );
    fs::write(stage.path("script"), script).unwrap();
    assert!(stage.command("install", "-m 755 script own").status().unwrap().success());
}

#[test]
fn a_killed_datagen_goes_on_and_repeats_no_game() {
    let stage = Stage::new();
    let command = "datagen classical --nodes 50 --threads 2 --dfrc 0.5 --output out.pgn";
    let mut first = stage.start(&format!("{command} --games 100m"));
    let journal = stage.path("out.pgn.resume");
    first.wait_for(|_| journal.metadata().ok().filter(|file| file.len() > 20_000));
    stage.assert_fails(&format!("{command} --games 1"), 1, "another `pawl datagen`");
    drop(first);
    let kept = fs::read(&journal).unwrap();
    fs::write(&journal, [&kept[..kept.len() - 3], &[0; 2]].concat()).unwrap();
    stage.assert_fails(&format!("{command} --games 1 --syzygy 5"), 2, "begun with no --syzygy");

    let mut again = stage.start(&format!("{command} --games 1000 --json"));
    assert!(again.wait().success() && again.log().contains("Going on after"), "{}", again.log());
    let pgn = fs::read_to_string(stage.path("out.pgn")).unwrap();
    let games: BTreeSet<_> =
        pgn.split("[Round").skip(1).map(|game| game.split_once(']').unwrap().1).collect();
    assert_eq!(games.len(), 1000);
    assert!((400..600).contains(&pgn.matches("[Variant \"Chess960\"]").count()));
    assert!(!journal.exists());
}

#[test]
fn an_engines_own_openings_are_played_unless_they_are_lopsided() {
    let stage = Stage::new();
    engine_with_genfens(&stage);
    let mut run = stage.start(&format!("{TESTING} --engine own=./own"));
    run.wait_for_word("http://");
    for player in ["uci:./own", "uci:own --cluster"] {
        let command =
            format!("datagen {player} --genfens --games 20 --nodes 100 --max-opening-score 500");
        let made = stage.json(&format!("{command} --output out.pgn"));
        let pgn = fs::read_to_string(stage.path("out.pgn")).unwrap();
        assert!(count(&made, "games") >= 20 && count(&made, "lopsided") > 0, "{made}");
        assert_eq!(pgn.matches(OWN_OPENING).count() as u64, count(&made, "games"));
    }
    stage.assert_fails(
        "datagen builtin --genfens --games 1 --output x.pgn",
        1,
        "only an outside engine",
    );
    stage.assert_fails(&format!("datagen uci:{ENGINE} --genfens --games 1 -o x.pgn"), 1, "genfens");
    stage.assert_fails("datagen random --positions 9 --output x.bin", 1, "gives no scores");
    stage.assert_fails("datagen builtin --games 1 --dfrc 0.6 --chess960 0.6 -o x.bin", 2, "shares");
}

#[test]
fn the_cluster_makes_shuffled_positions_with_an_engine_from_git_while_nobody_follows_it() {
    let stage = Stage::new();
    toy(&stage);
    let mut run = stage.start(TESTING);
    run.wait_for_word("http://");
    let command = "datagen git:toy@dev --positions 2000 --cluster --output out.txt";
    let mut first = stage.start(command);
    first.wait_for_word("queue");
    drop(first);
    let made = stage.json(command);
    assert_eq!(stage.json("test list")["tests"].as_array().unwrap().len(), 1);
    let text = fs::read_to_string(stage.path("out.txt")).unwrap();
    assert!(
        text.lines().count() >= 2000 && text.lines().count() as u64 == count(&made, "positions")
    );
    let move_number = |line: &str| line.split(' ').nth(5).unwrap().parse::<i32>().unwrap();
    let numbers: Vec<_> = text.lines().map(move_number).collect();
    assert!(
        numbers.windows(2).filter(|pair| (pair[0] - pair[1]).abs() <= 1).count()
            < numbers.len() / 4
    );
}
