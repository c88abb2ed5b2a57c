//! The club as its pages use it, on a store in a temporary folder.

mod analysis;
mod friends;
mod lines;
mod pgn;
mod play;
mod scripted;
mod store;
mod terminal;

use std::fmt::Debug;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pawl_arena::Cores;
use pawl_club::{Club, Error, GameCommand};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

const TIMEOUT: Duration = Duration::from_secs(200);

fn open(folder: &TempDir) -> Arc<Club> {
    Club::new(folder.path(), Cores::new(2), None)
}

fn new_club() -> (TempDir, Arc<Club>) {
    let folder = tempfile::tempdir().unwrap();
    let club = open(&folder);
    (folder, club)
}

#[track_caller]
fn shown(answer: Result<impl Serialize, Error>) -> Value {
    serde_json::to_value(answer.unwrap()).unwrap()
}

fn given<T: DeserializeOwned>(request: Value) -> T {
    serde_json::from_value(request).unwrap()
}

/// `what` is an action, or a move.
fn command(game: &Value, what: &str) -> GameCommand {
    let action = if what.contains(char::is_numeric) { "move" } else { what };
    given(
        json!({ "game": game["id"], "revision": game["revision"], "action": action, "uci": what }),
    )
}

fn sans(game: &Value) -> String {
    let moves = game["moves"].as_array().unwrap().iter();
    moves.map(|step| step["san"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_refused(answer: Result<impl Debug, Error>, cause: &str) {
    let error = answer.unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

fn eventually(probe: impl Fn() -> Value, holds: impl Fn(&Value) -> bool) -> Value {
    let began = Instant::now();
    loop {
        let now = probe();
        if holds(&now) {
            return now;
        }
        assert!(began.elapsed() < TIMEOUT, "{now}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
