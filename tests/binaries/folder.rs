//! Data folders in the states that people and crashes leave them in.

use std::fs;

use crate::stage::{PAWL, Process, Stage};

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_a_prompt_error_that_names_it() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65_534;

    let stage = Stage::new();
    fs::create_dir(stage.path("sealed")).unwrap();
    fs::set_permissions(stage.path("sealed"), fs::Permissions::from_mode(0o555)).unwrap();
    let arguments = "run --data sealed --port 0 --no-open";
    let mut run = if fs::metadata(stage.path("")).unwrap().uid() == 0 {
        // Permissions do not bind root, and another user may be unable to reach the build folder.
        fs::set_permissions(stage.path(""), fs::Permissions::from_mode(0o755)).unwrap();
        assert!(stage.command("cp", "").args([PAWL, "pawl"]).status().unwrap().success());
        Process::of(stage.command(stage.path("pawl"), arguments).uid(NOBODY))
    } else {
        stage.start(arguments)
    };
    assert_eq!(run.wait().code(), Some(1));
    assert!(run.log().contains("cannot write to sealed"), "{}", run.log());
}

#[cfg(unix)]
#[test]
fn join_strings_are_their_owners_alone() {
    use std::os::unix::fs::PermissionsExt;
    let stage = Stage::new();
    stage.stdout("coordinator --for 0s");
    for name in ["join/worker", "join/trainer", "join/admin", "secrets.json"] {
        let mode = fs::metadata(stage.path("data").join(name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}

#[test]
fn a_second_coordinator_is_refused_and_status_still_works() {
    let stage = Stage::new();
    let mut first = stage.start("coordinator");
    first.wait_for_word("Listening");
    stage.assert_fails("coordinator", 1, "another Pawl is running");
    assert!(stage.stdout("status").contains("running"));
    drop(first);
    let status = stage.stdout("--data data status");
    assert!(status.contains("stopped") && status.contains("0.0 MB of games"), "{status}");
}

#[test]
fn a_folder_that_was_killed_while_opening_opens_again() {
    let stage = Stage::new();
    stage.stdout("coordinator --for 0s");
    let run = stage.json("status")["run"].clone();
    fs::write(stage.path("data/db/snap.00000000000FFFFF.generating"), "half").unwrap();
    fs::write(stage.path("data/status.json"), "{").unwrap();
    stage.assert_fails("status", 1, "status.json is damaged");
    stage.stdout("coordinator --for 0s");
    assert_eq!(stage.json("status")["run"], run);
}

#[test]
fn a_newer_or_foreign_folder_is_left_untouched() {
    for (name, text, message) in [("format", "99", "newer Pawl"), ("status.json", "mine", "not a")]
    {
        let stage = Stage::new();
        fs::create_dir(stage.path("data")).unwrap();
        fs::write(stage.path("data").join(name), text).unwrap();
        stage.assert_fails("coordinator", 1, message);
        assert_eq!(fs::read_dir(stage.path("data")).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(stage.path("data").join(name)).unwrap(), text);
    }
}

#[test]
fn a_wrong_setting_is_found_before_a_folder_is_made() {
    let stage = Stage::new();
    fs::write(stage.path("pawl.toml"), "[selfplay]\nnode = 5").unwrap();
    stage.assert_fails("run --port 0", 2, "pawl.toml: there is no setting");
    assert!(!stage.path("data").exists());
}

#[test]
fn a_command_waits_for_a_coordinator_that_has_the_lock_and_is_not_serving_yet() {
    let stage = Stage::new();
    stage.stdout("coordinator --for 0s");
    assert!(fs::remove_file(stage.path("data/join/admin")).is_ok());
    let lock = fs::File::open(stage.path("data/lock")).unwrap();
    lock.lock().unwrap();
    let mut command = stage.start("admin pause");
    command.wait_for_word("Waiting");
    lock.unlock().unwrap();
    assert!(command.wait().success(), "{}", command.log());
    assert_eq!(stage.json("status")["paused"], true);
}
