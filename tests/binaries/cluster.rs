//! Real clusters on loopback.

use serde_json::Value;

use crate::stage::{PAWL, Process, QUICK_RUN, Stage, agent, count, get, score};

const WORKER: &str = env!("CARGO_BIN_EXE_pawl-worker");

fn generations(status: &Value) -> &[Value] {
    status["generations"].as_array().unwrap()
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
    assert!(worker.wait().success() && worker.log().ends_with("Stopped\n"), "{}", worker.log());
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

#[test]
fn a_trainer_fetches_only_the_games_that_it_lacks() {
    let stage = Stage::new();
    let _worker = stage.start("worker --threads 2");
    let mut trainer =
        Process::of(stage.command(PAWL, "trainer --threads 1").env("PAWL_LOG", "pawl=debug"));
    let _coordinator =
        stage.start("coordinator --preset quick --seed 1 --set buffer.stale_elo=10000");
    let [(first, all), (second, later)] = trainer.wait_for(|trainer| {
        let fetch = |line: &str| {
            let words: Vec<_> = line.split_once("Fetched ")?.1.split(' ').collect();
            Some((words[0].parse::<u32>().ok()?, words[4].parse::<u32>().ok()?))
        };
        trainer.log().lines().filter_map(fetch).collect::<Vec<_>>().first_chunk().copied()
    });
    assert_eq!((first, second), (all, later - all));
}

#[cfg(target_os = "linux")]
#[test]
fn a_worker_lets_others_go_first_and_ends_on_sigterm_even_without_its_coordinator() {
    let stage = Stage::new();
    let mut worker =
        Process::of(stage.command(PAWL, "worker --threads 1").env_remove("PAWL_NORMAL_PRIORITY"));
    let mut coordinator = stage.start("coordinator --preset quick");
    worker.wait_for_word("Playing");
    let children = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", worker.id()));
    let processes = format!("{} {}", worker.id(), children.unwrap_or_default());
    let threads_of = |process| std::fs::read_dir(format!("/proc/{process}/task")).unwrap();
    for thread in processes.split_whitespace().flat_map(threads_of) {
        let Ok(stat) = std::fs::read_to_string(thread.unwrap().path().join("stat")) else {
            continue;
        };
        assert_eq!(stat.rsplit_once(") ").unwrap().1.split(' ').nth(16), Some("19"));
    }
    stage.status_when(&mut coordinator, |status| status["workers"][0]["connected"] == true);
    drop(coordinator);
    worker.signal("TERM");
    assert!(worker.wait().success(), "{}", worker.log());
}

#[test]
fn a_coordinator_takes_a_simulated_fleets_games_and_keeps_them_through_a_kill() {
    let result = Stage::new().json("bench cluster --workers 20 --millions 1");
    assert!(count(&result, "positions") >= 1_000_000 && result["archive_mb"].as_f64() > Some(5.0));
}

#[test]
fn once_the_archive_has_outgrown_the_buffer_a_net_is_trained_on_all_of_it() {
    let stage = Stage::new();
    let settings =
        "buffer.positions=10k nnue.first_positions=30k nnue.pretrain_positions=0 nnue.width=32";
    let settings = settings.replace(' ', " --set ") + " --set nnue.archive_share=1";
    let mut run =
        stage.start(&format!("{QUICK_RUN} --learner nnue --start classical --set {settings}"));
    let status = stage.status_when(&mut run, |status| !generations(status).is_empty());
    let training = &generations(&status)[0]["training"];
    assert!(count(training, "train_positions") > 2 * 10_000, "{training}");
    assert!(count(training, "holdout_positions") < 10_000 / 4, "{training}");
    // The holdout is a handful of games, whose loss is down to luck.
    let loss = |epoch: usize| training["epochs"][epoch]["train_loss"].as_f64().unwrap();
    assert!(loss(5) < loss(0), "{training}");
}

#[test]
fn training_on_the_archive_generalises_to_positions_that_it_has_not_seen() {
    let stage = Stage::new();
    std::fs::write(stage.path("a.txt"), crate::stage::labelled_positions(40_000)).unwrap();
    stage.stdout("import a.txt");
    let settings =
        "buffer.positions=10k nnue.first_positions=1k nnue.pretrain_positions=0 nnue.width=32";
    let settings = settings.replace(' ', " --set ");
    let mut coordinator =
        stage.start(&format!("coordinator --learner nnue --seed 1 --set {settings}"));
    let _trainer = stage.start("trainer --threads 1");
    let status = stage.status_when(&mut coordinator, |now| now["activity"]["stage"] == "selection");
    let epochs = status["activity"]["epochs"].as_array().unwrap();
    // A net that gives every position one score has a loss of 0.023.
    let loss = epochs.last().unwrap()["holdout_loss"].as_f64().unwrap();
    assert!(epochs.len() == 16 && loss < 0.001, "{epochs:?}");
}

#[test]
fn the_log_tells_of_a_worker_that_joins_and_leaves() {
    let stage = Stage::new();
    let mut coordinator = stage.start("coordinator --preset quick --set jobs.lease_seconds=2");
    let worker = stage.start("worker --threads 1 --name guest");
    coordinator.wait_for(|it| it.log().contains("Worker guest joined").then_some(()));
    drop(worker);
    coordinator.wait_for(|it| it.log().contains("Worker guest has left").then_some(()));
}
