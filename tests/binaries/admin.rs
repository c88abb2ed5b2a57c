//! Steering a run, and deciding who may join it.

use serde_json::Value;

use crate::stage::{Stage, count, get};

#[test]
fn a_live_run_is_paused_changed_rolled_back_reset_and_taken_up_again() {
    let stage = Stage::new();
    let mut run =
        stage.start("run --preset quick --seed 1 --port 0 --no-open --threads 2 --name own");
    let first = stage.status_when(&mut run, |now| count(&now["champion"], "generation") > 0);
    assert!(stage.stdout("admin pause").contains("paused"));
    assert_eq!(stage.json("status")["activity"]["stage"], "paused");

    stage.stdout("admin settings selfplay.nodes=123 buffer.positions=5k");
    let status = stage.json("status");
    assert_eq!((count(&status, "nodes"), count(&status["buffer"], "capacity")), (123, 5000));
    stage.assert_fails("admin settings selfplay.node=1", 2, "did you mean selfplay.nodes");
    stage.assert_fails("admin settings start=classical", 2, "cannot change");
    stage.stdout("admin learner nnue");
    assert_eq!(stage.json("admin settings")["learner"], "nnue");

    stage.assert_fails("admin rollback 99", 2, "never the champion");
    stage.stdout("admin rollback gen:0");
    assert_eq!(stage.json("status")["champion"], first["start"]);
    assert!(stage.stdout("admin drop own").contains("leave the buffer"));
    stage.assert_fails("admin drop nobody", 2, "no worker named");

    stage.stdout("admin quarantine own");
    run.wait_for(|run| run.log().contains("plays no games").then_some(()));
    stage.stdout("admin pardon own");

    let second = stage.json("admin reset start=classical")["run"].clone();
    let status = stage.status_when(&mut run, |now| now["run"] == second && count(now, "games") > 0);
    assert_ne!(status["start"], first["start"]);
    let url = run.wait_for_word("http://");
    let metrics = format!("{}metrics", url.trim_end_matches('.'));
    run.wait_for(|_| get(&metrics).contains(&format!("run={second}")).then_some(()));

    // The rest is done with no coordinator running.
    drop(run);
    assert_eq!(stage.json("admin runs")["runs"][0]["run"], first["run"]);
    stage.stdout(&format!("admin switch {}", first["run"].as_str().unwrap()));
    let status = stage.json("status");
    assert!(status["paused"] == true && count(&status, "games") >= count(&first, "games"));
    assert_eq!(status["generations"][0]["id"], first["generations"][0]["id"]);
    stage.stdout("admin resume");
    assert_eq!(stage.json("status")["paused"], false);
}

#[test]
fn an_invited_machine_cannot_escape_its_name_its_quarantine_or_its_revocation() {
    let stage = Stage::new();
    let mut coordinator = stage.start("coordinator --preset quick");
    coordinator.wait_for_word("Listening");
    let join = stage.stdout("admin invite laptop");
    stage.assert_fails("admin invite laptop", 2, "already");
    let mut worker = stage.start(&format!("worker --threads 1 --name disguise --join {join}"));
    let status = stage.status_when(&mut coordinator, |status| count(status, "games") > 0);
    assert_eq!(status["workers"][0]["name"], "laptop");
    stage.assert_fails("worker --name laptop", 1, "has a join string of its own");

    stage.stdout("admin quarantine laptop");
    assert_eq!(worker.wait().code(), Some(1));
    stage.assert_fails(&format!("worker --name another --join {join}"), 1, "is quarantined");
    stage.stdout("admin pardon laptop");
    stage.stdout("admin revoke laptop");
    drop(coordinator);
    let _coordinator = stage.start("coordinator");
    stage.assert_fails(&format!("worker --join {join}"), 1, "unknown or revoked");
}

#[test]
fn rotating_a_token_shuts_out_the_old_string_but_not_those_who_read_the_file() {
    let stage = Stage::new();
    let mut coordinator = stage.start("coordinator --preset quick --join-copies shared");
    let _reader = stage.start("worker --threads 1 --join-file shared/worker/join");
    stage.status_when(&mut coordinator, |status| count(status, "games") > 0);
    let old = stage.stdout("admin join");
    assert_ne!(stage.stdout("admin rotate worker"), old);
    stage.assert_fails(&format!("worker --join {old}"), 1, "unknown or revoked");
    stage.assert_fails("admin revoke worker", 2, "pawl admin rotate worker");
    let games = count(&stage.json("status"), "games");
    stage.status_when(&mut coordinator, |status| count(status, "games") > games + 200);
    stage.assert_fails("admin pause --join-file data/join/worker", 1, "another role");
}

#[test]
fn the_dashboard_on_this_machine_reaches_the_coordinator_whatever_host_it_advertises() {
    let stage = Stage::new();
    let _coordinator = stage.start("coordinator --listen 127.0.0.1:0 --advertise pawl.invalid");
    let mut dashboard = stage.start("dashboard --port 0 --heartbeat beat");
    let url = dashboard.wait_for_word("http://");
    let shown: Value = serde_json::from_str(&get(&format!("{url}api/v1/join"))).unwrap();
    assert_eq!(shown["join"], stage.stdout("admin join").trim());
    assert!(shown["join"].as_str().unwrap().contains("@pawl.invalid:"));
    dashboard.wait_for(|_| stage.output("health --heartbeat beat").status.success().then_some(()));
}

#[test]
fn every_line_of_a_json_log_is_json_the_last_error_too() {
    let stage = Stage::new();
    for arguments in ["coordinator --for 0s", "status --data nowhere"] {
        let log = stage.output(&format!("{arguments} --log-format json")).stderr;
        let lines: Vec<Value> = (String::from_utf8(log).unwrap().lines())
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        assert!(!lines.is_empty() && lines.iter().all(|line| line["message"].is_string()));
    }
}
