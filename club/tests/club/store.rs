//! The store's file, and copies of it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::path::Path;

use pawl_club::{back_up, check};
use rusqlite::Connection;
use tempfile::TempDir;

use crate::friends::Table;
use crate::{assert_refused, new_club, open, sans};

const NEWER: &str = "club.db: it was written by a newer Pawl (format 3); upgrade to use it";

fn files(folder: &Path) -> BTreeMap<OsString, (Vec<u8>, Permissions)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let describe = |entry: fs::DirEntry| {
        let bytes = fs::read(entry.path()).unwrap();
        (entry.file_name(), (bytes, entry.metadata().unwrap().permissions()))
    };
    entries.map(describe).collect()
}

/// What a newer Pawl leaves if it is killed after `statements`.
fn left_by_a_newer_pawl(statements: &str) -> TempDir {
    let (folder, club) = new_club();
    Table::new(&club).play("e2e4");
    let newer = Connection::open(folder.path().join("club.db")).unwrap();
    newer.execute_batch("PRAGMA user_version = 3").unwrap();
    newer.execute_batch(statements).unwrap();
    let left = tempfile::tempdir().unwrap();
    for (name, (bytes, _)) in files(folder.path()) {
        fs::write(left.path().join(name), bytes).unwrap();
    }
    left
}

#[test]
fn a_copy_holds_the_games_and_is_replaced_only_while_nobody_has_played_in_it() {
    let (folder, club) = new_club();
    let copy = tempfile::tempdir().unwrap();
    assert!(!back_up(folder.path(), copy.path()).unwrap());
    let table = Table::new(&club);
    for mv in ["e2e4", "e7e5"] {
        table.play(mv);
        assert!(back_up(folder.path(), copy.path()).unwrap());
    }
    let restored = Table { club: open(&copy), members: table.members.clone() };
    restored.play("g1f3");
    assert_refused(back_up(folder.path(), copy.path()), "games have been played in it");
    assert_eq!(sans(&restored.game()), "e4 e5 Nf3");
}

#[test]
fn a_store_of_version_1_keeps_its_games_and_gains_clocks() {
    let (folder, club) = new_club();
    let old = Connection::open(folder.path().join("club.db")).unwrap();
    old.execute_batch(include_str!("../../src/store/schema.sql")).unwrap();
    old.execute_batch(
        "PRAGMA user_version = 1;
         INSERT INTO rooms VALUES (1, 3);
         INSERT INTO members VALUES (1, 1, 'Ana', 'a'), (2, 1, 'Bo', 'b');
         INSERT INTO games (room, white, black, start, began, turn_began)
             VALUES (1, 'Ana', 'Bo', '', 0, 0);
         INSERT INTO moves VALUES (1, 1, 0, 'e2e4', 'e4', '', 5)",
    )
    .unwrap();
    let members = ["a", "b"].map(|secret| club.admit(secret).unwrap().unwrap());
    let table = Table { club, members };
    table.play("e7e5 g1f3");
    assert_eq!(sans(&table.game()), "e4 e5 Nf3");
    assert!(table.game()["clocks"].is_null());
    table.act(0, "resign").unwrap();
    table.begin_with_clocks("", 60_000);
    assert_eq!(table.game()["clocks"]["left"][0], 60_000);
}

#[test]
fn a_damaged_store_is_named_and_left_as_it_is() {
    let (folder, club) = new_club();
    fs::write(folder.path().join("club.db"), [7; 5000]).unwrap();
    let before = files(folder.path());
    assert_refused(club.games_against_engine(), "not a database");
    assert_refused(check(folder.path()), "club.db");
    assert!(files(folder.path()) == before);
}

#[test]
fn a_newer_store_is_refused_untouched_in_whatever_state_it_was_left() {
    let logged = "PRAGMA journal_mode = WAL; CREATE TABLE clocks (millis)";
    // The change outgrows the cache, so a part of it reaches the file.
    let unfinished =
        "PRAGMA cache_size = 1; BEGIN; UPDATE members SET name = name || hex(zeroblob(500000))";
    for (statements, file) in
        [("", "club.db"), (logged, "club.db-wal"), (unfinished, "club.db-journal")]
    {
        let folder = left_by_a_newer_pawl(statements);
        let before = files(folder.path());
        assert!(folder.path().join(file).exists(), "{file}");
        let club = open(&folder);
        let copy = tempfile::tempdir().unwrap();

        assert_refused(club.games_against_engine(), NEWER);
        assert_refused(club.add_room(&["Cy".into(), "Di".into()]), NEWER);
        assert_refused(check(folder.path()), NEWER);
        assert_refused(back_up(folder.path(), copy.path()), NEWER);
        drop(club);
        assert!(files(folder.path()) == before, "{file}");
        assert!(files(copy.path()).is_empty());
    }
}

#[test]
fn a_newer_backup_is_not_replaced() {
    let (folder, club) = new_club();
    Table::new(&club);
    let copy = left_by_a_newer_pawl("");
    fs::write(copy.path().join("copy"), "").unwrap();
    let before = files(copy.path());
    assert_refused(back_up(folder.path(), copy.path()), NEWER);
    assert!(files(copy.path()) == before);
}

#[test]
fn a_store_that_is_upgraded_while_it_is_open_is_refused_from_then_on() {
    let (folder, club) = new_club();
    let table = Table::new(&club);
    let newer = Connection::open(folder.path().join("club.db")).unwrap();
    newer.execute_batch("PRAGMA user_version = 3").unwrap();
    assert_refused(club.say(&table.members[0], "Hello"), NEWER);
}

#[cfg(unix)]
#[test]
fn only_its_owner_reads_the_secrets() {
    use std::os::unix::fs::PermissionsExt;

    let (folder, club) = new_club();
    let copy = tempfile::tempdir().unwrap();
    Table::new(&club);
    back_up(folder.path(), copy.path()).unwrap();
    for each in [folder, copy] {
        let mode = fs::metadata(each.path().join("club.db")).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }
}
