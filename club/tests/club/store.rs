//! The store's file, and copies of it.

use std::fs;

use pawl_club::{back_up, check};

use crate::friends::Table;
use crate::{assert_refused, new_club, open, sans};

#[test]
fn a_copy_holds_the_games_and_is_replaced_only_while_nobody_has_played_in_it() {
    let ((folder, club), copy) = (new_club(), tempfile::tempdir().unwrap());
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
fn a_damaged_or_newer_store_is_named_and_left_as_it_is() {
    let (folder, club) = new_club();
    Table::new(&club).play("e2e4");
    drop(club);
    let path = folder.path().join("club.db");
    let mut newer = fs::read(&path).unwrap();
    // SQLite's header keeps the user's version in bytes 60 to 63.
    newer[63] = 99;
    for (bytes, cause) in [(newer, "from a newer Pawl"), (vec![7; 5000], "not a database")] {
        fs::write(&path, &bytes).unwrap();
        assert_refused(open(&folder).games(None), cause);
        assert_refused(check(folder.path()), "club.db");
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[cfg(unix)]
#[test]
fn only_its_owner_reads_the_secrets() {
    use std::os::unix::fs::PermissionsExt;

    let ((folder, club), copy) = (new_club(), tempfile::tempdir().unwrap());
    Table::new(&club);
    back_up(folder.path(), copy.path()).unwrap();
    for each in [folder, copy] {
        let mode = fs::metadata(each.path().join("club.db")).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }
}
