//! Outside engines in a run. `pawl-uci` stands in for an author's own.

use std::fs;

use serde_json::Value;

use crate::stage::{Process, QUICK_RUN, Stage, count, score};
use crate::uci::ENGINE;

#[test]
fn an_outside_engine_is_trained_to_a_promotion() {
    let stage = Stage::new();
    // Generation 0 is an NNUE that has learnt next to nothing.
    stage.json("match random random --pairs 2 --seed 1 --pgn noise.pgn");
    stage.json("train noise.pgn --epochs 1 --seed 1 --set nnue.width=32 --set nnue.learning_rate=0.000001 -o start.bin");
    stage.json(
        "match classical builtin --nodes 60 --pairs 100 --adjudicate --seed 1 --pgn games.pgn",
    );
    stage.json("import games.pgn");
    let settings = format!(
        "[outside]\nengine = 'mine'\nothers = 'wait'\n[nnue]\nepochs = 6\nfirst_positions = 20_000\n\
         [engines.mine]\npath = '{ENGINE}'\nnet_option = 'EvalFile'\noptions = {{ Hash = 1 }}\n"
    );
    fs::write(stage.path("run.toml"), settings).unwrap();
    let mut run =
        stage.start(&format!("{QUICK_RUN} --start start.bin --config run.toml --name owner"));
    stage.status_when(&mut run, |status| status["engines"][0]["workers"] == 1);
    let mut other = stage.start(&format!("worker --threads 1 --name other --engine mine={ENGINE}"));
    other.wait_for(|other| other.log().contains("and the run's is Pawl").then_some(()));

    let status = stage.status_when(&mut run, |status| status["champion"]["generation"] != 0);
    let worker = |name| {
        status["workers"].as_array().unwrap().iter().find(|worker| worker["name"] == name).unwrap()
    };
    assert!(
        count(&status, "games") > 0
            && worker("other")["games"] == 0
            && status["engines"][0]["forfeits"] == 0,
        "{status}"
    );
    assert_eq!(stage.json("export net --output best.bin")["width"], 32);
    let promoted = |generation: &&Value| generation["promoted"] == true;
    assert!(
        score(
            &status["generations"].as_array().unwrap().iter().find(promoted).unwrap()["verification"]
        ) > 0.5
    );

    stage.assert_fails(
        "match champion uci:theirs --cluster",
        2,
        "no connected worker has the engine theirs",
    );
    let result = stage.json("match uci:mine gen:0 --cluster --pairs 2 --nodes 1000");
    assert!(score(&result) > 0.5, "{result}");
}

#[test]
fn a_worker_with_an_engine_that_does_not_work_says_so_at_once() {
    let stage = Stage::new();
    stage.assert_fails("worker --engine mine=./missing", 1, "cannot find the engine");
    stage.assert_fails("worker --engine ../mine=x", 2, "an engine's name is");
    fs::write(
        stage.path("pawl.toml"),
        format!("[engines.mine]\npath = '{ENGINE}'\noptions.Hush = 1"),
    )
    .unwrap();
    stage.assert_fails("worker", 1, "no option \"Hush\"");
}

#[cfg(unix)]
#[test]
fn an_engine_that_is_rebuilt_takes_over_even_if_it_is_first_seen_half_made() {
    let stage = Stage::new();
    let build = |mode: &str, remark: &str| {
        fs::write(stage.path("source"), format!("#!/bin/sh\n# {remark}\nexec {ENGINE}\n")).unwrap();
        assert!(
            stage.command("install", &format!("-m {mode} source mine")).status().unwrap().success()
        );
    };
    build("755", "first");
    let mut run = stage.start(&format!(
        "{QUICK_RUN} --engine mine=./mine --set outside.engine=mine --set texel.first_positions=50m"
    ));
    let adopted = |times| {
        move |run: &mut Process| (run.log().matches("has it").count() == times).then_some(())
    };
    run.wait_for(adopted(1));
    build("644", "second");
    run.wait_for(|run| run.log().contains("Permission denied").then_some(()));
    assert!(stage.command("chmod", "+x mine").status().unwrap().success());
    run.wait_for(adopted(2));
}

#[test]
#[ignore = "needs Stockfish: tests/with-tools.sh runs it"]
fn stockfish_anchors_the_ratings() {
    let stage = Stage::new();
    let anchor = "--engine stockfish --set outside.anchor=stockfish --set outside.anchor_nodes=100 --set rating.pairs=4";
    let mut run = stage.start(&format!("{QUICK_RUN} --start builtin {anchor}"));
    let status = stage.status_when(&mut run, |status| status["measurements"][0].is_object());
    let measurement = &status["measurements"][0];
    assert!(
        measurement["engine"].as_str().unwrap().starts_with("Stockfish")
            && measurement["games"] == 8,
        "{measurement}"
    );
    assert_eq!(status["engines"][0]["forfeits"], 0);
}
