//! Analysis, and reviews of whole games.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};

use pawl_alphabeta::Net;
use pawl_club::{Club, Error, Review};
use serde_json::{Value, json};

use crate::friends::Table;
use crate::scripted::scripted;
use crate::{TIMEOUT, assert_refused, eventually, given, new_club, open, sans, shown};

const FOOLS_MATE: &str = "f2f3 e7e5 g2g4 d8h4";

fn line(moves: &str) -> Value {
    json!({ "moves": moves.split_whitespace().collect::<Vec<_>>(), "millis": 1, "white": "Ana" })
}

/// The analysis ends once it is dropped.
fn first_update(club: &Arc<Club>, moves: &str) -> Result<Value, Error> {
    let (sender, updates) = channel();
    let tell = move |update| sender.send(update).unwrap_or_default();
    let analysis = club.analyse(given(line(moves)), Net::classical(), tell)?;
    let first = shown(Ok(updates.recv_timeout(TIMEOUT).unwrap()));
    drop(analysis);
    let end = std::iter::repeat_with(|| updates.recv_timeout(TIMEOUT)).find_map(Result::err);
    assert_eq!(end, Some(RecvTimeoutError::Disconnected));
    Ok(first)
}

fn review(club: &Arc<Club>, moves: &str, script: &'static str) -> Result<Review, Error> {
    club.start_review(&given(line(moves)), scripted(script))
}

fn finished(club: &Club, begun: Result<Review, Error>) -> Value {
    let id = shown(begun)["id"].as_i64().unwrap();
    eventually(|| shown(club.review(id)), |now| now["running"] == false)
}

#[test]
fn analysis_finds_the_mate_and_judges_the_move_that_allowed_it() {
    let (_folder, club) = new_club();
    let update = first_update(&club, "f2f3 e7e5 g2g4").unwrap();
    assert_eq!(update["score"], -31_999);
    assert_eq!(update["thinking"]["lines"][0]["text"], "2… Qh4#");
    assert_eq!(update["thinking"]["lines"].as_array().unwrap().len(), 3);
    assert_eq!(update["judgement"]["class"], "blunder");
    assert!(update["judgement"]["preferred"]["san"].is_string());

    let update = first_update(&club, FOOLS_MATE).unwrap();
    assert_eq!(
        (&update["score"], &update["judgement"]["class"]),
        (&json!(-32_000), &json!("best"))
    );
}

#[test]
fn a_review_classes_each_move_with_scores_for_white_and_is_stored() {
    let (folder, club) = new_club();
    let done = finished(&club, review(&club, FOOLS_MATE, "e2e4:20 d7d5:60 b1c3:-70 d8h4:31999"));
    let marks = done["marks"].as_array().unwrap().iter();
    let marks: Vec<Value> = marks
        .map(|mark| {
            json!([
                mark["score"],
                mark["judgement"]["class"],
                mark["judgement"]["preferred"]["san"]
            ])
        })
        .collect();
    let expected = [
        json!([20, null, null]),
        json!([-60, "inaccuracy", "e4"]),
        json!([-70, "good", "d5"]),
        json!([-31_999, "blunder", "Nc3"]),
        json!([-32_000, "best", null]),
    ];
    assert_eq!((marks, sans(&done["game"])), (expected.to_vec(), "f3 e5 g4 Qh4#".into()));

    let club = open(&folder);
    let id = done["id"].as_i64().unwrap();
    assert_eq!(shown(club.review(id)), done);
    club.delete_review(id).unwrap();
    assert_eq!(shown(club.reviews()), json!([]));
}

#[test]
fn a_reviewer_that_fails_leaves_what_it_had_judged_and_the_cause() {
    let (_folder, club) = new_club();
    assert_refused(review(&club, "", ""), "no moves to review");
    for _ in 0..2 {
        let done = finished(&club, review(&club, FOOLS_MATE, "e2e4:20 d7d5:60"));
        assert_eq!(done["marks"].as_array().unwrap().len(), 2);
        assert_eq!(done["failure"], "it crashed");
    }
}

#[test]
fn the_engine_does_not_help_with_a_game_that_two_people_are_playing() {
    let (_folder, club) = new_club();
    let table = Table::new(&club);
    first_update(&club, "e2e4").unwrap();
    table.play("a2a3 h7h6 b2b3");
    for moves in ["a2a3 h7h6 b2b3", "b2b3 h7h6 a2a3", "a2a3 h7h6 b2b3 e7e5 e2e4"] {
        assert_refused(first_update(&club, moves), "Ana and Bo are playing this position");
        assert_refused(review(&club, moves, ""), "Ana and Bo are playing");
    }
    let config = given(json!({ "millis": 5, "start": table.game()["position"]["fen"] }));
    assert_refused(club.challenge_engine(&config, "", Net::classical()), "Ana and Bo are playing");
    first_update(&club, "d2d4").unwrap();
    table.act(0, "resign").unwrap();
    first_update(&club, "a2a3 h7h6 b2b3").unwrap();
}
