//! Imports, exports and books on disks that are full, damaged or busy.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;

use crate::stage::{PAWL, Process, Stage, count, labelled_positions};

fn largest_file(stage: &Stage) -> PathBuf {
    let entries = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = entries(stage.path("data/files")).flat_map(entries);
    files.max_by_key(|file| file.metadata().unwrap().len()).unwrap()
}

fn stage_with_positions(count: usize) -> Stage {
    let stage = Stage::new();
    fs::write(stage.path("a.txt"), labelled_positions(count)).unwrap();
    stage
}

#[test]
fn an_import_stops_at_the_disks_limit_and_goes_on_once_there_is_room() {
    let stage = stage_with_positions(100);
    stage.stdout("coordinator --for 0s --set disk.min_free_mb=1e12");
    stage.assert_fails("import a.txt", 1, "lower disk.archive_mb or disk.min_free_mb");
    stage.stdout("admin settings disk.min_free_mb=1");
    assert_eq!(stage.json("import a.txt")["added"]["lone_positions"], 100);
}

#[test]
fn a_lost_import_is_reported_with_its_way_out_which_works() {
    let stage = stage_with_positions(1000);
    stage.stdout("import a.txt");
    fs::remove_file(largest_file(&stage)).unwrap();
    let mut coordinator = stage.start("coordinator");
    let status = stage.status_when(&mut coordinator, |status| status["damage"][0].is_string());
    assert!(status["damage"][0].as_str().unwrap().contains("import its file again"));
    assert_eq!(stage.json("import a.txt")["added"]["lone_positions"], 1000);
    let repaired = stage.status_when(&mut coordinator, |status| status["damage"][0].is_null());
    assert_eq!(repaired["imports"], status["imports"]);
    stage.stdout("check");
}

#[test]
fn a_database_that_has_lost_an_import_is_refused_and_accepting_that_deletes_no_file() {
    let stage = stage_with_positions(1000);
    stage.stdout("coordinator --for 0s");
    stage.stdout("backup early");
    stage.stdout("import a.txt");
    let import = largest_file(&stage);
    fs::remove_dir_all(stage.path("data/db")).unwrap();
    fs::rename(stage.path("early/db"), stage.path("data/db")).unwrap();
    for command in ["check", "coordinator"] {
        stage.assert_fails(command, 1, "changes that it acknowledged");
    }
    fs::remove_file(stage.path("data/status.json")).unwrap();
    stage.stdout("coordinator --for 0s");
    assert!(stage.path("data/unclaimed").join(import.file_name().unwrap()).exists());
    stage.stdout("check");
}

#[test]
fn a_run_that_has_lost_its_book_waits_and_can_be_steered() {
    for remedy in ["book=none", "book=a.txt"] {
        let stage = stage_with_positions(1000);
        stage.stdout("coordinator --for 0s --book a.txt");
        fs::remove_file(largest_file(&stage)).unwrap();
        stage.stdout("admin settings selfplay.nodes=50");
        let activity = || stage.json("status")["activity"].clone();
        assert!(activity()["description"].as_str().unwrap().contains("book=none"));
        stage.stdout(&format!("admin settings {remedy}"));
        assert_eq!(activity()["stage"], "collecting");
        stage.stdout("check");
    }
}

#[test]
fn games_that_are_too_large_for_one_message_are_imported() {
    let stage = Stage::new();
    let name = "\u{1f600}".repeat(64);
    let game = format!("[White \"{name}\"]\n[Black \"{name}\"]\n[Result \"1-0\"]\n\n1-0\n\n");
    fs::write(stage.path("a.pgn"), game.repeat(8192) + "1. e4 e5 1-0").unwrap();
    stage.stdout("import a.pgn");
    assert!(count(&stage.json("status")["imports"], "games") > 4096);
}

#[test]
fn an_export_clears_away_what_a_killed_one_left_but_not_what_a_live_one_is_writing() {
    let stage = stage_with_positions(10);
    stage.stdout("import a.txt");
    let names = ["out.txt.partial-dead00", "out.txt.partial-live00", "out.txt.partial-my-notes"];
    let files = names.map(|name| fs::File::create(stage.path(name)).unwrap());
    files[1].lock().unwrap();
    stage.stdout("export positions --output out.txt");
    assert_eq!(names.map(|name| stage.path(name).exists()), [false, true, true]);
}

#[test]
fn a_command_waits_for_another_that_holds_a_stopped_folder_and_then_says_so() {
    let stage = Stage::new();
    let mut import = stage.command(PAWL, "import -").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = import.stdin.take().unwrap();
    input.write_all(labelled_positions(12_000).as_bytes()).unwrap();
    let mut idle = Process::of(&mut stage.command(PAWL, "coordinator --data other"));
    stage.status_when(&mut idle, |_| true);
    assert!(stage.stdout("status").contains("stopped"));
    stage.assert_fails("admin pause", 1, "another command, such as an import");

    let mut pause = stage.start("admin pause");
    pause.wait_for_word("Waiting");
    drop(input);
    assert!(import.wait().unwrap().success() && pause.wait().success(), "{}", pause.log());
}
