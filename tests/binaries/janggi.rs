//! Janggi, through the same commands as chess.

use std::fs;

use serde_json::json;

use crate::stage::{QUICK_RUN, Stage, count, score};
use crate::uci::ENGINE;

#[test]
fn a_run_trains_and_gates_a_net_whose_games_and_weights_serve_every_command() {
    let stage = Stage::new();
    let mut run = stage.start(&format!("{QUICK_RUN} --game janggi"));
    let status = stage.status_when(&mut run, |status| status["generations"][0].is_object());
    assert_eq!((&status["game"], &status["champion"]["kind"]), (&"janggi".into(), &"mcts".into()));
    assert!(status["generations"][0]["accuracy"].as_f64().unwrap() > 0.0);
    run.interrupt();
    assert!(run.wait().success());

    assert_eq!(score(&stage.json("match gen:1 gen:1 --pairs 2 --nodes 8")), 0.5);
    stage.assert_fails("match champion classical --pairs 1", 2, "chess");
    stage.assert_fails(&format!("{QUICK_RUN} --game chess"), 2, "janggi");

    stage.assert_fails("export games -o games.pgn", 2, "cannot hold games of");
    stage.stdout("export games -o games.gib");
    let imported = stage.json("import games.gib --data other");
    assert!(count(&imported, "games") > 20, "{imported}");
    stage.stdout("train games.gib -o mine.net --for 3s --set mcts.blocks=1 --set mcts.width=16");
    stage.stdout("match policy:mine.net minimax:1 --pairs 2");
}

#[test]
fn minimax_beats_random_moves_without_any_run() {
    let result = Stage::new().json("match minimax:2 random --pairs 5 --seed 1");
    assert!(score(&result) > 0.8, "{result}");
}

#[test]
fn files_of_chess_are_kept_out_of_a_janggi_run() {
    let stage = Stage::new();
    fs::write(stage.path("game.pgn"), "1. e4 e5 1-0").unwrap();
    stage.assert_fails("import game.pgn --game janggi", 1, "no .gib records");
}

#[test]
fn the_built_in_net_beats_minimax_without_any_run() {
    let result = Stage::new().json("match builtin-janggi minimax:1 --nodes 64 --pairs 5 --seed 1");
    assert!(score(&result) > 0.7, "{result}");
}

#[test]
fn any_player_of_janggi_may_be_measured_and_its_games_go_to_a_gib_file() {
    let stage = Stage::new();
    let measure = "measure --game janggi --engine ./absent --net";
    stage.assert_fails(&format!("{measure} minimax:1"), 1, "cannot find the engine");
    stage.assert_fails(&format!("{measure} builtin"), 2, "it plays chess, not janggi");
    stage.assert_fails("match minimax:1 random --pgn games.csv", 2, "end the name in .gib");
}

/// Pawl's own UCI engine stands in for an outside one.
#[test]
fn an_outside_engine_plays_in_matches_gauntlets_and_the_queue() {
    let stage = Stage::new();
    let result = stage.json(&format!("match uci:{ENGINE} minimax:1 --nodes 32 --pairs 3 --seed 1"));
    assert!(score(&result) > 0.8, "{result}");
    assert_eq!(result["forfeits"], json!({}));

    let flags = "--games 2 --tc 2+0.05 --pgn rated.gib";
    let rated = stage.json(&format!("measure --game janggi --against {ENGINE}=2000 {flags}"));
    assert_eq!(rated["player"], "builtin-janggi");
    assert_eq!(count(&stage.json("import rated.gib --data other"), "games"), 2);

    let run = format!("{QUICK_RUN} --game janggi --learner none --engine other={ENGINE}");
    let mut run = stage.start(&run);
    stage.status_when(&mut run, |status| status["workers"][0].is_object());
    // The engine finds the run's folder, and so plays with its untrained champion.
    let result =
        stage.json("match builtin-janggi uci:other --cluster --nodes 16 --pairs 3 --seed 1");
    assert!(score(&result) > 0.8, "{result}");
    assert_eq!(result["forfeits"], json!({}));
}

#[test]
#[ignore = "needs Stockfish and Fairy-Stockfish: tests/with-tools.sh runs it"]
fn fairy_stockfish_plays_by_the_same_rules_and_stockfish_is_refused() {
    let stage = Stage::new();
    let result = stage.json("match uci:fairy-stockfish minimax:1 --nodes 2000 --pairs 10 --seed 1");
    assert!(score(&result) > 0.8, "{result}");
    assert_eq!(result["forfeits"], json!({}));
    stage.assert_fails(
        "match uci:stockfish builtin-janggi",
        1,
        "does not offer UCI_Variant janggi",
    );
}
