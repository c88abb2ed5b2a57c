//! Runs that train on `wgpu`. A software Vulkan device will do.

use crate::stage::{QUICK_RUN, Stage, score};

#[test]
fn a_run_promotes_an_nnue() {
    let stage = Stage::new();
    let mut run = stage.start(&format!("{QUICK_RUN} --learner nnue --device wgpu"));
    stage.status_when(&mut run, |status| status["champion"]["kind"] == "nnue");
    drop(run);
    assert!(score(&stage.json("match champion gen:0 --pairs 20 --nodes 300 --seed 1")) > 0.6);
}

#[test]
fn a_run_trains_and_gates_a_janggi_net() {
    let stage = Stage::new();
    let mut run = stage.start(&format!("{QUICK_RUN} --game janggi --device wgpu"));
    let status = stage.status_when(&mut run, |status| status["generations"][0].is_object());
    let generation = &status["generations"][0];
    assert!(generation["accuracy"].as_f64().unwrap() > 0.0, "{generation}");
    assert!(generation["selection"].is_object(), "{generation}");
}
