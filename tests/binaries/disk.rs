//! Backups, the disk limit, full disks and damaged files.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::stage::{PAWL, Process, QUICK_RUN, Stage, count};

fn file_of(stage: &Stage, net: &Value) -> PathBuf {
    let id = net["id"].as_str().unwrap();
    stage.path(format!("data/files/{}/{id}", &id[..2]))
}

#[test]
fn a_backup_of_a_live_run_is_a_data_folder_that_goes_on_with_the_same_join_strings() {
    let stage = Stage::new();
    let mut run =
        stage.start(&format!("{QUICK_RUN} --set disk.archive_mb=0 --set buffer.positions=20k"));
    stage.status_when(&mut run, |status| count(status, "games") > 0);
    stage.stdout("backup copy");
    stage.stdout("backup early");
    let seen = stage.status_when(&mut run, |now| count(&now["champion"], "generation") > 0);
    stage.stdout("backup copy");
    drop(run);
    stage.stdout("backup stopped");

    stage.assert_fails("backup stopped --data early", 1, "older backup");
    for copy in ["copy", "stopped"] {
        stage.stdout(&format!("bench --depth 1 --net champion --data {copy}"));
        stage.stdout(&format!("check --data {copy}"));
        stage.stdout(&format!("coordinator --for 0s --data {copy}"));
        let status = stage.json(&format!("status --data {copy}"));
        assert!(count(&status, "games") >= count(&seen, "games"));
        assert_eq!(status["generations"][0]["id"], seen["generations"][0]["id"]);
        let secrets = |folder| fs::read(stage.path(folder).join("secrets.json")).unwrap();
        assert_eq!(secrets(copy), secrets("data"));
    }
}

#[test]
fn a_backup_overwrites_nothing_but_an_untouched_backup_of_the_same_folder() {
    let stage = Stage::new();
    stage.assert_fails("backup copy", 1, "there is no run");
    for folder in ["data", "other"] {
        stage.stdout(&format!("coordinator --for 0s --data {folder}"));
    }
    stage.stdout("backup copy");
    for arguments in ["backup data", "backup other", "backup copy --data other"] {
        stage.assert_fails(arguments, 1, "neither empty nor");
    }
    stage.stdout("coordinator --for 0s --data copy");
    stage.assert_fails("backup copy", 1, "neither empty nor");
}

#[test]
fn the_disk_limit_prunes_the_oldest_games_and_neither_the_buffer_nor_a_net() {
    let stage = Stage::new();
    let mut run = stage.start(&format!("{QUICK_RUN} --set buffer.positions=20k"));
    stage.status_when(&mut run, |now| {
        count(now, "archive_bytes") > 1_200_000 && count(&now["champion"], "generation") > 0
    });
    drop(run);
    let files = |stage: &Stage| count(&stage.json("check"), "files");
    let before = files(&stage);
    stage.stdout("admin settings disk.archive_mb=1");
    let limited = stage.json("status");
    assert!(
        (800_000..=1_000_000).contains(&count(&limited, "archive_bytes")) && files(&stage) < before
    );
    stage.stdout("admin settings disk.archive_mb=0");
    stage.stdout("coordinator --for 0s");
    assert_eq!(stage.json("status")["buffer"], limited["buffer"]);

    stage.stdout("admin reset");
    assert_eq!(count(&stage.json("status"), "archive_bytes"), 0);
    stage.stdout("check");
    assert!(file_of(&stage, &limited["champion"]).exists());
}

#[test]
fn a_run_waits_while_the_disk_is_nearly_full_and_then_goes_on_by_itself() {
    let stage = Stage::new();
    let mut run = stage.start(&format!("{QUICK_RUN} --set disk.min_free_mb=1e12"));
    let status = stage.status_when(&mut run, |now| now["workers"][0]["connected"] == true);
    assert!(status["activity"]["description"].as_str().unwrap().contains("make room"));
    assert_eq!(count(&status, "games"), 0);
    stage.stdout("admin settings disk.min_free_mb=1");
    stage.status_when(&mut run, |status| count(status, "games") > 0);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_stops_the_run_with_its_cause_and_nothing_is_lost() {
    let stage = Stage::new();
    // No file may pass 64 KiB, which the database's soon does.
    let limited = format!("trap '' XFSZ; ulimit -f 128; exec '{PAWL}' {QUICK_RUN}");
    let mut run = Process::of(stage.command("sh", "-c").arg(limited));
    assert_eq!(run.wait().code(), Some(1), "{}", run.log());
    assert!(run.log().contains("make room"), "{}", run.log());
    let games = count(&stage.json("status"), "games");
    stage.stdout("coordinator --for 0s");
    assert!(count(&stage.json("status"), "games") >= games);
    stage.stdout("check");
    let mut run = stage.start(QUICK_RUN);
    stage.status_when(&mut run, |status| count(status, "games") > games);
}

#[test]
fn a_damaged_file_is_named_and_a_champion_is_restored_from_its_copy() {
    let stage = Stage::new();
    stage.stdout("coordinator --for 0s");
    let champion = file_of(&stage, &stage.json("status")["champion"]);
    let name = champion.file_name().unwrap().to_str().unwrap();
    fs::write(&champion, "rot").unwrap();
    stage.assert_fails("check", 1, name);
    stage.assert_fails("backup copy", 1, name);
    stage.stdout("coordinator --for 0s");
    stage.stdout("check");

    fs::write(&champion, "rot").unwrap();
    fs::remove_file(stage.path("data/champion.net")).unwrap();
    stage.stdout("coordinator --for 0s");
    assert!(stage.json("status")["damage"][0].as_str().unwrap().contains(name));
}

#[test]
fn a_database_that_has_lost_work_is_refused_until_the_loss_is_accepted() {
    let stage = Stage::new();
    stage.stdout("coordinator --for 0s --seed 1");
    stage.stdout("backup early");
    let mut run = stage.start(QUICK_RUN);
    stage.status_when(&mut run, |status| count(status, "games") > 0);
    drop(run);
    fs::remove_dir_all(stage.path("data/db")).unwrap();
    stage.assert_fails("coordinator", 1, "it has 0 of its run's");
    fs::remove_dir_all(stage.path("data/db")).unwrap();
    fs::rename(stage.path("early/db"), stage.path("data/db")).unwrap();
    for command in ["coordinator", "check", "backup copy"] {
        stage.assert_fails(command, 1, "it has 0 of its run's");
    }
    fs::remove_file(stage.path("data/status.json")).unwrap();
    stage.stdout("backup copy");
    stage.stdout("coordinator --for 0s");
}

#[test]
fn damaged_secrets_are_named_and_never_replace_a_backups() {
    let stage = Stage::new();
    stage.stdout("coordinator --for 0s");
    stage.stdout("backup copy");
    fs::write(stage.path("data/secrets.json"), "rot").unwrap();
    for command in ["check", "backup copy"] {
        stage.assert_fails(command, 1, "secrets.json is damaged");
    }
    stage.stdout("admin tokens --data copy");
}
