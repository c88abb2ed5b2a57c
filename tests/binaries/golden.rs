//! The data folders that earlier versions made. `tests/golden/make.sh` says what is in each.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use pawl_proto::DataFolder;
use pawl_proto::v1::Checkpoint;
use prost::Message;
use serde_json::{Value, json};

use crate::club::{ask, cookie_of, start_club};
use crate::stage::{Stage, count};

/// A stage with the golden folder of `format` as its `data`, and what was written down about it.
fn unpack(format: u32) -> (Stage, Value) {
    let name = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/format-{format}"));
    let stage = Stage::new();
    let packed = File::open(name.with_extension("tar.gz")).unwrap();
    tar::Archive::new(flate2::read::GzDecoder::new(packed)).unpack(stage.path("")).unwrap();
    (stage, serde_json::from_slice(&fs::read(name.with_extension("json")).unwrap()).unwrap())
}

fn every_format() -> impl Iterator<Item = (Stage, Value)> {
    (1..=DataFolder::FORMAT).map(unpack)
}

/// The folders that have what format 2 added.
fn since_format_2() -> impl Iterator<Item = (Stage, Value)> {
    (2..=DataFolder::FORMAT).map(unpack)
}

/// An object may have gained fields.
#[track_caller]
fn assert_kept(now: &Value, then: &Value, path: &str) {
    match then {
        Value::Object(fields) => {
            for (name, then) in fields {
                assert_kept(&now[name], then, &format!("{path}.{name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{path}");
            for (index, then) in items.iter().enumerate() {
                assert_kept(&now[index], then, &format!("{path}[{index}]"));
            }
        }
        Value::Number(then) => {
            let now = now.as_f64().expect(path);
            let then = then.as_f64().unwrap();
            assert!((now - then).abs() <= 1e-9 * then.abs(), "{path} was {then}, and is {now}");
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let each = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, bytes)]),
        Err(_) => contents(&path).into_iter().chain([(path, Vec::new())]).collect(),
    };
    paths.flat_map(each).collect()
}

/// The most steps that a checkpoint of `learner` has taken.
fn steps(stage: &Stage, learner: &str) -> u64 {
    let files = contents(&stage.path("data/files")).into_values();
    let checkpoints = files.filter_map(|bytes| Checkpoint::decode(&*bytes).ok());
    let its_own = checkpoints.filter(|saved| saved.learner.starts_with(learner));
    its_own.map(|saved| saved.steps).max().unwrap()
}

fn switch_to(stage: &Stage, run: &Value) {
    stage.stdout(&format!("admin switch {}", run["status"]["run"].as_str().unwrap()));
}

/// The friends' address of the club at `host`, and the cookie that the link with `secret` gives.
fn join(host: &str, secret: &Value) -> (String, String) {
    let rooms = ask(&format!("{host}api/v1/club/rooms"), &[], None).json;
    let friends = rooms["url"].as_str().unwrap();
    let cookie = cookie_of(&format!("{friends}join/{}", secret.as_str().unwrap()));
    (friends.to_owned(), cookie)
}

#[test]
fn every_run_opens_whole() {
    for (stage, facts) in every_format() {
        assert_eq!(stage.json("check")["damage"], json!([]));
        for run in facts["runs"].as_array().unwrap() {
            switch_to(&stage, run);
            assert_kept(&stage.json("status"), &run["status"], "status");
            assert_kept(&stage.json("admin settings"), &run["settings"], "settings");
            stage.stdout("export games --output games");
            assert_kept(&stage.json("import games --dry-run"), &run["archive"], "archive");
            for number in 0..=run["status"]["generations"].as_array().unwrap().len() {
                stage.stdout(&format!("match gen:{number} random --pairs 1 --nodes 2"));
            }
        }
    }
}

#[test]
fn every_learner_goes_on_from_its_checkpoint() {
    for (stage, facts) in every_format() {
        if facts["test"].is_object() {
            stage.stdout("test stop 1");
        }
        for (run, learner) in [(0, "texel"), (0, "nnue"), (1, "mcts")] {
            switch_to(&stage, &facts["runs"][run]);
            let before = stage.json("status");
            let steps_before = steps(&stage, learner);
            let mut process =
                stage.start(&format!("run --port 0 --no-open --threads 2 --learner {learner}"));
            // A candidate may have been at the gates, so the one after it is the first that is surely new.
            let next = before["generations"].as_array().unwrap().len() + 1;
            let after = stage.status_when(&mut process, |now| now["generations"][next].is_object());
            let log = process.log();
            drop(process);
            assert!(log.contains("Resuming") && !log.contains("WARN"), "{log}");
            assert!(count(&after, "games") > count(&before, "games"));
            assert_eq!(after["generations"][next]["kind"], learner);
            assert!(steps(&stage, learner) > steps_before, "{learner}");
        }
    }
}

#[test]
fn the_game_between_two_people_goes_on_by_its_old_link() {
    for (stage, facts) in every_format() {
        let (_club, host) = start_club(&stage);
        let (friends, cookie) = join(&host, &facts["secret_of_black"]);
        let room = |part, body| {
            ask(&format!("{friends}api/v1/rooms/1{part}"), &[("cookie", &cookie)], body)
        };

        assert!(room("", None).json.to_string().contains("Good luck ♞"));
        let reply = json!({ "game": 1, "revision": 3, "action": "move", "uci": "b8c6" });
        assert_eq!(room("/orders", Some(reply)).status, 200);
        let moves = ["e4", "e5", "Nf3", "Nc6"].map(|san| json!({ "san": san }));
        let game = ask(&format!("{host}api/v1/club/games/1"), &[], None).json;
        assert_kept(&game["moves"], &json!(moves), "moves");
    }
}

#[test]
fn a_folder_is_migrated_by_the_first_command_that_writes_and_a_backup_has_the_new_format() {
    let (stage, _) = unpack(1);
    let format = |folder| fs::read_to_string(stage.path(folder).join("format")).unwrap();
    let current = format!("{}\n", DataFolder::FORMAT);
    for command in ["status", "check", "backup copy"] {
        stage.stdout(command);
        assert_eq!(format("data"), "1\n", "{command}");
    }
    assert_eq!(format("copy"), current);
    stage.stdout("coordinator --for 0s");
    assert_eq!(format("data"), current);
    assert_eq!(stage.json("check")["damage"], json!([]));
}

#[test]
fn a_paused_test_keeps_its_pairs_and_games_and_goes_on() {
    for (stage, facts) in since_format_2() {
        let pairs = count(&facts["test"], "pairs");
        assert_kept(&stage.json("test show 1"), &facts["test"], "test");
        assert!(count(&stage.json("test games 1 --output test.pgn"), "games") >= 2 * pairs);
        switch_to(&stage, &facts["runs"][0]);
        stage.stdout("test resume 1");
        let mut process = stage.start("run --port 0 --no-open --threads 2 --learner none");
        // A test never goes on with another version of the engine.
        stage.status_when(&mut process, |now| {
            let test = &now["tests"][0];
            let has_ended = test["reason"].to_string().contains("Pawl's engine has changed");
            if test["engine_id"] == now["engine_id"] {
                count(test, "pairs") > pairs
            } else {
                has_ended
            }
        });
    }
}

#[test]
fn a_game_keeps_its_clocks_and_its_review() {
    for (stage, facts) in since_format_2() {
        let timed = &facts["timed"];
        let (_club, host) = start_club(&stage);
        let (friends, cookie) = join(&host, &timed["secret"]);
        let game = |part| {
            ask(&format!("{friends}api/v1/rooms/2/games/2{part}"), &[("cookie", &cookie)], None)
                .json
        };
        assert_kept(&game("")["game"], &timed["game"], "game");
        assert_kept(&game("/review"), &timed["review"], "review");
    }
}

#[test]
fn an_unfinished_datagen_goes_on() {
    for (stage, _) in since_format_2() {
        let mut datagen =
            stage.start("datagen classical --nodes 50 --seed 1 --games 1000 --output games.vf");
        assert!(datagen.wait().success(), "{}", datagen.log());
        assert!(datagen.log().contains("Going on after"), "{}", datagen.log());
        assert!(count(&stage.json("import games.vf --dry-run"), "games") >= 1000);
    }
}

#[test]
fn every_command_refuses_a_folder_from_a_newer_pawl_and_leaves_it_untouched() {
    let (stage, _) = unpack(DataFolder::FORMAT);
    fs::write(stage.path("data/format"), format!("{}\n", DataFolder::FORMAT + 1)).unwrap();
    fs::write(stage.path("game.pgn"), "1. e4 e5 1-0").unwrap();
    let before = contents(&stage.path("data"));
    for command in [
        "run --port 0 --no-open",
        "coordinator",
        "worker",
        "trainer",
        "dashboard --port 0",
        "club --port 0 --no-open",
        "status",
        "admin pause",
        "check",
        "backup copy",
        "import game.pgn",
        "submit classical",
        "export games --output games.pgn",
        "export net --output champion.net",
        "match champion random",
        "play",
        "uci",
    ] {
        stage.assert_fails(command, 1, "data was written by a newer Pawl");
        assert!(contents(&stage.path("data")) == before, "{command} changed the folder");
    }
}
