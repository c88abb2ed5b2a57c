//! Real clusters on loopback.

use serde_json::Value;

use crate::stage::{Process, Stage, count, score};

const QUICK_RUN: &str = "run --preset quick --seed 1 --port 0 --no-open --threads 2";
const WORKER: &str = env!("CARGO_BIN_EXE_pawl-worker");

fn generations(status: &Value) -> &[Value] {
    status["generations"].as_array().unwrap()
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

fn get(url: &str) -> String {
    let mut response = agent().get(url).call().unwrap();
    assert_eq!(response.status(), 200, "{url}");
    response.body_mut().read_to_string().unwrap()
}

#[test]
fn separate_processes_reach_a_promotion_from_zero() {
    let stage = Stage::new();
    let _worker = Process::of(&mut stage.command(WORKER, "--name spare --threads 2"));
    let _trainer = stage.start("trainer --threads 1");
    let mut dashboard = stage.start("dashboard --port 0");
    let mut coordinator = stage.start("coordinator --preset quick --seed 1 --learner texel");
    let status = stage.status_when(&mut coordinator, |status| {
        generations(status).iter().any(|generation| generation["rating"].is_object())
    });

    let promoted = generations(&status).iter().find(|g| g["promoted"] == true).unwrap();
    assert!(score(&promoted["selection"]) > 0.5 && score(&promoted["verification"]) > 0.5);
    assert!(promoted["rating"]["elo"].as_f64() > Some(0.0));
    assert!(promoted["holdout_loss"].is_f64());
    assert_eq!(status["workers"][0]["name"], "spare");

    let url = dashboard.wait_for_word("http://");
    let served: Value = serde_json::from_str(&get(&format!("{url}api/v1/status"))).unwrap();
    assert_eq!(served["run"], status["run"]);
    assert!(get(&url).contains("<title>"));
    let rebound = agent().get(&url).header("Host", "elsewhere.example").call().unwrap();
    assert!(rebound.status().is_client_error());

    drop(coordinator);
    assert!(score(&stage.json("match champion gen:0 --pairs 20 --nodes 300 --seed 1")) > 0.6);
}

#[test]
fn a_run_that_switches_to_nnue_keeps_its_history_and_promotes_a_net() {
    let stage = Stage::new();
    let mut run = stage.start(&format!("{QUICK_RUN} --learner texel --generations 1"));
    assert!(run.wait().success(), "{}", run.log());
    let first = generations(&stage.json("status"))[0].clone();
    assert_eq!(first["kind"], "texel");

    let mut run = stage.start("run --port 0 --no-open --threads 2 --learner nnue");
    let status = stage.status_when(&mut run, |status| status["champion"]["kind"] == "nnue");
    assert_eq!(generations(&status)[0]["id"], first["id"]);
    let champion = generations(&status).last().unwrap();
    let loss = |name: &str| champion[name].as_f64().unwrap();
    assert!((loss("quantised_loss") / loss("holdout_loss") - 1.0).abs() < 0.05, "{champion}");
}

#[test]
fn a_killed_run_resumes_with_nothing_lost() {
    let stage = Stage::new();
    let mut run = stage.start(QUICK_RUN);
    let mut seen = stage.status_when(&mut run, |status| !generations(status).is_empty());
    for _ in 0..3 {
        drop(run);
        // Stopping at once shows what the records hold, before any new games can hide a loss.
        stage.stdout("coordinator --for 0s");
        let resumed = stage.json("status");
        assert_eq!(resumed["run"], seen["run"]);
        assert!(count(&resumed, "games") >= count(&seen, "games"));
        assert_eq!(generations(&resumed)[0]["selection"], generations(&seen)[0]["selection"]);
        run = stage.start("run --port 0 --no-open --threads 2");
        seen = stage.status_when(&mut run, |now| count(now, "games") > count(&resumed, "games"));
    }
    run.interrupt();
    assert!(run.wait().success(), "{}", run.log());
}

#[test]
fn a_worker_rejoins_a_restarted_coordinator_by_itself() {
    let stage = Stage::new();
    let mut worker = stage.start("worker --threads 1");
    let mut games = 0;
    for _ in 0..3 {
        let mut coordinator = stage.start("coordinator --preset quick");
        stage.status_when(&mut coordinator, |status| count(status, "games") > games);
        drop(coordinator);
        stage.stdout("coordinator --for 0s");
        games = count(&stage.json("status"), "games");
    }
    assert_eq!(stage.json("status")["workers"].as_array().unwrap().len(), 1);

    let _coordinator = stage.start("coordinator");
    worker.interrupt();
    assert!(worker.wait().success(), "{}", worker.log());
}

#[test]
fn a_wrong_token_role_or_fingerprint_ends_the_process() {
    let stage = Stage::new();
    let mut coordinator = stage.start("coordinator");
    coordinator.wait_for_word("Listening");
    let join = std::fs::read_to_string(stage.path("data/join/worker")).unwrap();
    let forged = join.replace("pawl://", "pawl://0");
    stage.assert_fails(&format!("worker --join {forged}"), 1, "turned this process away");
    stage.assert_fails(&format!("trainer --join {join}"), 1, "turned this process away");
    stage.assert_fails(&format!("dashboard --port 0 --join {join}"), 1, "turned this process away");
    let impostor = format!("{}#{}", join.split_once('#').unwrap().0, "0".repeat(64));
    stage.assert_fails(&format!("worker --join {impostor}"), 1, "is not the coordinator");
    stage.assert_fails("worker --join pawl://secret@nowhere", 2, "fingerprint is missing");
}
