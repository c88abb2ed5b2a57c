//! Games against the engine.

use std::sync::Arc;

use pawl_alphabeta::Net;
use pawl_club::{Club, Error, Play};
use serde_json::{Value, json};

use crate::{assert_refused, command, eventually, given, new_club, open, sans, shown};

const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

fn challenge(club: &Arc<Club>, config: Value) -> Result<Play, Error> {
    club.challenge_engine(&given(config), "classical", Net::classical())
}

fn after_plies(club: &Arc<Club>, plies: usize) -> Value {
    let has_them = |now: &Value| now["game"]["moves"].as_array().unwrap().len() == plies;
    eventually(|| shown(club.play()), has_them)
}

#[test]
fn the_engine_mates_and_shows_what_it_thought() {
    let (_folder, club) = new_club();
    assert_eq!(shown(club.play()), Value::Null);
    challenge(&club, json!({ "colour": "black", "millis": 200, "start": BACK_RANK })).unwrap();
    let play = after_plies(&club, 1);
    assert_eq!(play["game"]["position"]["verdict"]["ending"], "checkmate");
    assert_eq!(play["thinking"]["lines"][0]["text"], "1. Ra8#");
    let pgn = play["game"]["pgn"].as_str().unwrap();
    assert!(pgn.contains(BACK_RANK) && pgn.contains("[Result \"1-0\"]"), "{pgn}");
    assert_refused(
        club.command_against_engine(&command(&play["game"], "resign")),
        "the game is over",
    );
}

#[test]
fn a_game_goes_on_after_a_restart_and_moves_are_taken_back_without_limit() {
    let (folder, club) = new_club();
    let mut play = shown(challenge(&club, json!({ "colour": "white", "millis": 5, "skill": 3 })));
    assert_eq!(play["game"]["black"], "classical, skill 3");
    for _ in 0..3 {
        club.command_against_engine(&command(&play["game"], "e2e4")).unwrap();
        play = after_plies(&club, 2);
        play = shown(club.command_against_engine(&command(&play["game"], "take_back")));
        assert_eq!(sans(&play["game"]), "");
    }
    let club = open(&folder);
    assert_eq!(shown(club.play())["game"], play["game"]);
    club.command_against_engine(&command(&play["game"], "d2d4")).unwrap();
    play = after_plies(&club, 2);
    play = shown(club.command_against_engine(&command(&play["game"], "resign")));
    let verdict = json!({ "result": "0-1", "ending": "resignation" });
    assert_eq!(play["game"]["position"]["verdict"], verdict);
    assert_eq!(shown(open(&folder).games_against_engine())[0]["verdict"], verdict);
}

#[test]
fn a_search_for_a_move_that_was_taken_back_plays_nothing() {
    let (_folder, club) = new_club();
    let play = shown(challenge(&club, json!({ "colour": "white", "millis": 60_000 })));
    let play = shown(club.command_against_engine(&command(&play["game"], "e2e4")));
    club.command_against_engine(&command(&play["game"], "take_back")).unwrap();
    eventually(|| json!(Arc::strong_count(&club)), |holders| *holders == 1);
    assert_eq!(sans(&shown(club.play())["game"]), "");
}

#[test]
fn a_takeback_or_a_resignation_in_mid_game_ends_the_search() {
    for action in ["take_back", "resign"] {
        let (folder, club) = new_club();
        let play = shown(challenge(&club, json!({ "colour": "white", "millis": 5 })));
        club.command_against_engine(&command(&play["game"], "e2e4")).unwrap();
        let play = after_plies(&club, 2);
        // From here on it thinks for longer than the test waits.
        let store = rusqlite::Connection::open(folder.path().join("club.db")).unwrap();
        store.execute("UPDATE opponent SET millis = 3600000", []).unwrap();
        club.command_against_engine(&command(&play["game"], "d2d4")).unwrap();
        let play = eventually(|| shown(club.play()), |now| now["thinking"].is_object());

        let play = shown(club.command_against_engine(&command(&play["game"], action)));
        assert_eq!(play["thinking"], Value::Null, "{action}");
        eventually(|| json!(Arc::strong_count(&club)), |holders| *holders == 1);
    }
}

#[test]
fn a_bad_config_leaves_the_game_in_progress_alone() {
    let (_folder, club) = new_club();
    let going = shown(challenge(&club, json!({ "colour": "white", "millis": 5 })));
    assert_refused(challenge(&club, json!({ "millis": 60_001 })), "from 1 to 60000 ms");
    assert_refused(challenge(&club, json!({ "millis": 5, "skill": 21 })), "from 0 to 20");
    let mated = "R5k1/5ppp/8/8/8/8/8/4K3 b - - 1 1";
    assert_refused(challenge(&club, json!({ "millis": 5, "start": mated })), "already ended");
    assert_eq!(shown(club.play()), going);
}
