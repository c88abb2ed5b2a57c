//! Data and nets on their way in, through a run or `pawl train`, and out again.

use std::fs;

use serde_json::{Value, json};

use crate::stage::{QUICK_RUN, Stage, count, lines, score};

/// Writes `scored.pgn`, and the same games without their comments as `bare.pgn`. One thread plays,
/// so that the games are always in the same order.
fn play_games(stage: &Stage, pairs: u32) {
    let games = "--nodes 60 --adjudicate --seed 1 --threads 1 --pgn scored.pgn";
    stage.json(&format!("match classical builtin --pairs {pairs} {games}"));
    let pgn = fs::read_to_string(stage.path("scored.pgn")).unwrap();
    let bare: String =
        pgn.split('{').map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect();
    fs::write(stage.path("bare.pgn"), bare).unwrap();
}

#[test]
fn imported_games_are_rescored_and_trained_on() {
    let stage = Stage::new();
    play_games(&stage, 40);
    assert_eq!(stage.json("import bare.pgn")["added"]["games"], 80);
    assert_eq!(stage.json("import bare.pgn")["added"]["games"], 0);
    assert_eq!(stage.json("export positions --output none.txt")["positions"], 0);
    assert_eq!(stage.json("import bare.pgn --rescore --nodes 100")["added"]["games"], 80);

    // The run that the import made still takes its start and its seed.
    let mut run = stage.start(
        "coordinator --preset quick --seed 1 --start classical --set texel.first_positions=2000",
    );
    let mut worker = stage.start("worker --threads 1");
    let status = stage.status_when(&mut run, |status| status["imports"]["unscored"] == 0);
    worker.interrupt();
    worker.wait();
    assert_eq!(status["imports"]["games"], 80);
    assert_eq!(
        stage.json("eval 4k3/8/8/8/8/8/8/Q3K3 w")["score"],
        stage.json("eval 4k3/8/8/8/8/8/8/Q3K3 w --net classical")["score"]
    );

    let exported = stage.json("export positions --output all.txt");
    assert!(
        exported["left_out"] == 0
            && count(&exported, "positions") >= count(&status["imports"], "positions"),
        "{exported}"
    );
    let _trainer = stage.start("trainer --threads 1");
    let _worker = stage.start("worker --threads 1");
    let status = stage.status_when(&mut run, |status| status["generations"][0].is_object());
    assert!(status["generations"][0]["train_loss"].is_f64(), "{status}");
    assert_eq!(stage.json("check")["damage"], json!([]));
}

#[test]
fn a_net_that_is_trained_on_a_file_is_submitted_and_gated() {
    let stage = Stage::new();
    play_games(&stage, 300);
    let train = |rest: &str| stage.json(&format!("train scored.pgn --threads 1 {rest}"));
    let loss =
        |report: &Value, epoch: usize| report["epochs"][epoch]["train_loss"].as_f64().unwrap();
    let holdout_loss = |report: &Value| report["holdout_loss"].as_f64().unwrap();
    for recipe in ["-o mine.toml --epochs 3", "-o mine.bin --epochs 8 --set nnue.width=32"] {
        // So few positions are soon learnt by heart, so only the holdout can compare the two.
        // Its loss differs by a tenth from one seed to the next, so three are added up.
        let mut held_loss = 0.0;
        let mut streamed_loss = 0.0;
        for seed in 1..=3 {
            let held = train(&format!("{recipe} --seed {seed}"));
            let streamed = train(&format!("{recipe} --seed {seed} --window 2000"));
            assert!(loss(&streamed, 2) < loss(&streamed, 0), "{streamed}");
            assert!(count(&streamed, "train_positions") > 2 * 2000);
            held_loss += holdout_loss(&held);
            streamed_loss += holdout_loss(&streamed);
        }
        assert!(streamed_loss < 1.2 * held_loss, "{recipe}: {streamed_loss} against {held_loss}");
    }
    stage.assert_fails("train scored.pgn -o scored.pgn", 2, "would overwrite");
    stage.assert_fails("submit mine.toml", 1, "there is no run");

    let mut run =
        stage.start(&format!("{QUICK_RUN} --learner texel --set texel.first_positions=50m"));
    stage.status_when(&mut run, |_| true);
    fs::write(stage.path("backwards.toml"), "[material]\nqueen = -900").unwrap();
    assert_eq!(stage.json("submit mine.toml")["generation"], 1);
    stage.json("submit backwards.toml --name =2+2");
    stage.json("submit mine.bin");
    let status = stage.status_when(&mut run, |status| status["generations"][2].is_object());
    let verdict = |index: usize| {
        ["submitted", "kind", "promoted"].map(|field| status["generations"][index][field].clone())
    };
    assert_eq!(verdict(0), [json!("mine.toml"), json!("texel"), json!(true)]);
    assert_eq!(verdict(1), [json!("=2+2"), json!("texel"), json!(false)]);
    assert_eq!(verdict(2)[1], "nnue");

    stage.json("export history --output history.csv");
    let rows = lines(&stage, "history.csv");
    assert!(
        rows.len() == 4 && rows[2].starts_with("2,texel,false,1,") && rows[2].contains(",'=2+2,"),
        "{rows:?}"
    );
}

#[test]
fn what_is_exported_is_imported_again() {
    let stage = Stage::new();
    play_games(&stage, 30);
    let read = stage.json("import scored.pgn");
    for file in ["games.pgn.zst", "games.vf"] {
        assert_eq!(stage.json(&format!("export games --output {file}"))["games"], 60);
        assert_eq!(stage.json(&format!("import {file} --dry-run"))["positions"], read["positions"]);
    }
    let export = |rest: &str| count(&stage.json(&format!("export positions {rest}")), "positions");
    let train = export("--split train -o train.txt.gz");
    let holdout = export("--split holdout -o holdout.bin");
    assert!(holdout > 0 && train + holdout == count(&read, "positions"));
    assert_eq!(
        stage.json("import train.txt.gz holdout.bin --data other")["positions"],
        read["positions"]
    );
    assert_eq!(stage.json("status --data other")["buffer"]["positions"], read["positions"]);

    for (net, file) in [("builtin", "net.bin"), ("builtin", "net.net"), ("classical", "net.toml")] {
        for probe in stage.json(&format!("export net --net {net} --output {file}"))["probes"]
            .as_array()
            .unwrap()
        {
            assert_eq!(
                stage.json(&format!("eval {} --net {file}", probe["fen"].as_str().unwrap()))["score"],
                probe["score"]
            );
        }
    }
    stage.assert_fails("export net --net builtin --output net.toml", 2, "this is an NNUE");
    assert!(lines(&stage, "net.toml").contains(&"pawn = [85, 110]".into()));
}

#[test]
fn bad_files_are_named_and_the_rest_is_imported() {
    let stage = Stage::new();
    fs::write(stage.path("mixed.pgn"), "[Event \"a\"]\n1. e4 e4 1-0\n[Event \"b\"]\n1. e4 e5 *\n")
        .unwrap();
    fs::write(stage.path("letter.txt"), "Dear reader,\nno games today.\n").unwrap();
    stage.assert_fails("import letter.txt", 1, "letter.txt holds no game or position");
    stage.assert_fails("import mixed.pgn missing.pgn", 1, "cannot read missing.pgn");
    assert!(!stage.path("data").exists());
    stage.assert_fails("import letter.txt mixed.pgn", 1, "mixed.pgn:2: 1... e4 is illegal");
    assert_eq!(
        stage.json("status")["imports"],
        json!({ "games": 1, "positions": 0, "unscored": 0 })
    );
}

#[test]
fn a_run_starts_from_a_book_and_a_net_and_keeps_both() {
    let stage = Stage::new();
    fs::write(stage.path("mated.epd"), "7k/6Q1/6K1/8/8/8/8/8 b - -\n").unwrap();
    stage.assert_fails("coordinator --book mated.epd", 1, "the book mated.epd: the game is over");
    let start = "nbbrknrq/pppppppp/8/8/8/8/PPPPPPPP/NBBRKNRQ w";
    fs::write(stage.path("book.epd"), format!("{start} KQkq -\n")).unwrap();
    stage.json("export net --net builtin --output start.bin");
    let mut run = stage.start(&format!("{QUICK_RUN} --book book.epd --start start.bin --for 0s"));
    assert!(run.wait().success() && run.log().contains("book.epd is too small"), "{}", run.log());

    ["book.epd", "start.bin"].iter().for_each(|file| fs::remove_file(stage.path(file)).unwrap());
    stage.json("backup copy");
    fs::remove_dir_all(stage.path("data")).unwrap();
    fs::rename(stage.path("copy"), stage.path("data")).unwrap();
    let mut run = stage.start(QUICK_RUN);
    let status = stage.status_when(&mut run, |status| count(status, "games") > 0);
    assert_eq!(status["champion"]["kind"], "nnue");
    let games = count(&stage.json("export games --output games.pgn"), "games");
    assert_eq!(
        lines(&stage, "games.pgn").iter().filter(|line| line.contains(start)).count() as u64,
        games
    );

    let result =
        stage.json("match champion classical --cluster --pairs 6 --nodes 200 --pgn match.pgn");
    let pgn = lines(&stage, "match.pgn");
    let tags = |name: &'static str| pgn.iter().filter(move |line| line.starts_with(name));
    assert_eq!(tags("[White \"classical\"]").count(), 6);
    let points = tags("[White ").zip(tags("[Result ")).map(|(white, result)| {
        let is_won = result.contains("1-0") != white.contains("classical");
        if result.contains("1/2") { 0.5 } else { f64::from(u8::from(is_won)) }
    });
    assert!((score(&result) - points.sum::<f64>() / 12.0).abs() < 1e-9, "{result}");

    stage.json("admin reset start=gen:0 book=none");
    assert_eq!(stage.json("status")["champion"]["id"], status["start"]["id"]);
}
