//! Nets that are not plain, on their way through training, files, matches and a run; and comparing recipes.

use std::fs;

use serde_json::{Value, json};

use crate::stage::{Stage, count};
use crate::uci::ENGINE;

const FEN: &str = "r1b2rk1/pp3ppp/2n5/3q4/8/1B3N2/PP3PPP/R1KQR3 w";
const TRAIN: &str = "train games.pgn --seed 1 --threads 1 --set nnue.pretrain_positions=0";

fn stage_with_games() -> Stage {
    let stage = Stage::new();
    stage.stdout(
        "match builtin builtin --pairs 30 --nodes 50 --adjudicate --seed 1 --pgn games.pgn",
    );
    stage
}

fn eval(stage: &Stage, net: &str) -> Value {
    stage.json(&format!("eval --net {net} {FEN}"))["score"].clone()
}

#[test]
fn a_shape_travels_beside_bullets_layout_and_inside_pawls_format() {
    let stage = stage_with_games();
    let shape = "--set nnue.mirrored=true --set nnue.output_buckets=4 --set nnue.qa=181";
    stage.stdout(&format!("{TRAIN} --start builtin --epochs 1 {shape} -o shaped.bin"));
    let beside = stage.path("shaped.bin.shape.toml");
    let text = fs::read_to_string(&beside).unwrap();
    assert!(text.contains("mirrored = true") && text.contains("qa = 181"), "{text}");

    let exported = stage.json("export net --net shaped.bin -o shaped.net");
    assert_eq!(exported["shape"]["output_buckets"], 4);
    assert!(!stage.path("shaped.net.shape.toml").exists());
    let score = eval(&stage, "shaped.net");
    assert_eq!(eval(&stage, "shaped.bin"), score);

    fs::write(&beside, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(eval(&stage, "shaped.bin"), score);
    fs::write(&beside, "width = 64").unwrap();
    stage.assert_fails("eval startpos --net shaped.bin", 1, "a net of 768→2×64→1 has 98752");
    fs::write(&beside, "mirored = true").unwrap();
    stage.assert_fails("eval startpos --net shaped.bin", 1, "unknown field `mirored`");

    // The shape of the net that was there before must not be taken for the new one's.
    stage.stdout("export net --net builtin -o shaped.bin");
    assert_eq!(eval(&stage, "shaped.bin"), eval(&stage, "builtin"));
}

#[test]
fn a_net_without_its_shape_says_what_was_assumed_and_warns_of_nonsense() {
    let stage = Stage::new();
    stage.stdout("export net --net builtin -o plain.bin");
    assert!(!stage.path("plain.bin.shape.toml").exists());
    let log = |net| String::from_utf8(stage.output(&format!("eval startpos --net {net}")).stderr);
    let plain = log("plain.bin").unwrap();
    assert!(plain.contains("is read as 768→2×128→1") && !plain.contains("no sense"), "{plain}");
    let size = fs::metadata(stage.path("plain.bin")).unwrap().len();
    fs::write(stage.path("flat.bin"), vec![0; size as usize]).unwrap();
    assert!(log("flat.bin").unwrap().contains("its scores make no sense"));
}

#[test]
fn compare_trains_each_variant_plays_them_at_equal_cost_and_keeps_the_best() {
    let stage = stage_with_games();
    let compare = |rest: &str| format!("{TRAIN} --start builtin --epochs 1 -o out.net {rest}");
    let table =
        stage.json(&compare("--compare nnue.learning_rate=0.5,0.00001 --pairs 10 --nodes 100"));
    let rows = table["variants"].as_array().unwrap();
    let names: Vec<_> = rows.iter().map(|row| row["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["start", "nnue.learning_rate=0.5", "nnue.learning_rate=0.00001"]);
    assert!(rows[1]["elo"].as_f64().unwrap() < -200.0, "{table}");
    assert_eq!(table["best"], names[2]);
    assert_eq!(table["matches"].as_array().unwrap().len(), 3);
    let file = |name| fs::read(stage.path(name)).unwrap();
    assert!(file("out.net") == file("out-2.net") && file("out.net") != file("out-1.net"));

    let widths = compare("--compare nnue.width=128,512 --pairs 1 --nodes 100 --set seed=7 --json");
    let output = stage.output(&widths);
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.contains("nnue.width=512 with seed 7\n"), "{log}");
    let table: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(count(&table["variants"][1], "nodes"), 100);
    assert!(count(&table["variants"][2], "nodes") < 80, "{table}");

    stage.assert_fails(&compare("--compare nnue.width=128"), 2, "a setting and its values");
    stage.assert_fails(&compare("--compare nnue.width=128,100"), 2, "multiple of 32");
    stage.assert_fails(&compare("--compare gates.nodes=1,2"), 2, "make no difference");
}

/// The candidate is about 120 Elo weaker, mostly for its fewer nodes. The preset's 25 pairs would put
/// that below the bound by chance.
#[test]
fn a_run_trains_a_larger_shape_from_its_champion_and_gates_it_at_equal_cost() {
    let stage = Stage::new();
    let mut run = stage.start(
        "run --preset quick --seed 1 --port 0 --no-open --threads 2 --start builtin --learner nnue \
         --set nnue.width=256 --set nnue.mirrored=true --set nnue.output_buckets=8 --set nnue.epochs=1 \
         --set nnue.first_positions=5000 --set nnue.learning_rate=0.0001 --set gates.max_pairs=20 \
         --set gates.selection_pairs=150",
    );
    let status = stage.status_when(&mut run, |now| now["generations"][0].is_object());
    drop(run);
    assert!(status["generations"][0]["selection"]["elo"].as_f64().unwrap() > -300.0, "{status}");
    let exported = stage.json("export net --net gen:1 -o one.bin");
    assert_eq!((&exported["width"], &exported["shape"]["mirrored"]), (&json!(256), &json!(true)));
}

#[cfg(unix)]
#[test]
fn a_rating_against_rated_engines_is_kept_with_the_run() {
    let stage = Stage::new();
    std::os::unix::fs::symlink(ENGINE, stage.path("engine")).unwrap();
    stage.stdout("coordinator --for 0s");
    // The engine would play the run's champion too, if it found the folder.
    fs::rename(stage.path("data"), stage.path("run")).unwrap();
    let measure = "measure --data run --tc 2+0.01 --threads 1 --against ./engine=3000";
    let report = stage.json(&format!("{measure} ./engine=3100 --games 6"));
    let opponents = report["opponents"].as_array().unwrap();
    let played: Vec<_> =
        opponents.iter().map(|its| (&its["rating"], &its["pentanomial"])).collect();
    let lost = |pairs: u32| json!([pairs, 0, 0, 0, 0]);
    assert_eq!(played, [(&json!(3000.0), &lost(2)), (&json!(3100.0), &lost(1))]);
    assert!(report["rating"].as_f64().unwrap() < 2700.0 && report["margin"].is_f64(), "{report}");

    let kept = &stage.json("status --data run")["measurements"][0];
    assert_eq!((&kept["rating"], &kept["games"]), (&report["rating"], &json!(6)));
    assert!(kept["engine"].as_str().unwrap().contains("(3100)"), "{kept}");

    stage.assert_fails(&format!("{measure} ./engine"), 2, "an engine and its rating");
    stage.assert_fails(&format!("{measure} ./absent=3000"), 1, "cannot find the engine");
    stage.assert_fails(&format!("{measure} ./engine=1 --games 2"), 2, "--games 4 or more");
}
