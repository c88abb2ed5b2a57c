//! Games between two people.

use std::sync::Arc;

use pawl_club::{Club, Error, Member, RoomView};
use serde_json::{Value, json};

use crate::{assert_refused, command, eventually, given, new_club, open, sans, shown};

/// Two who have begun a game, in which the first has White.
pub(crate) struct Table {
    pub(crate) club: Arc<Club>,
    pub(crate) members: [Member; 2],
}

impl Table {
    pub(crate) fn new(club: &Arc<Club>) -> Self {
        club.add_room(&["Ana".into(), " Bo ".into()]).unwrap();
        let room = &shown(club.rooms())[0];
        let secrets = [0, 1].map(|seat| room["members"][seat]["secret"].as_str().unwrap());
        let members = secrets.map(|secret| club.admit(secret).unwrap().unwrap());
        let table = Self { club: club.clone(), members };
        table.begin().unwrap();
        table
    }

    fn begin(&self) -> Result<RoomView, Error> {
        self.club.challenge_friend(&self.members[0], &given(json!({ "colour": "white" })))
    }

    pub(crate) fn begin_with_clocks(&self, start: &str, base_millis: u32) {
        let clock = json!({ "base_millis": base_millis, "increment_millis": 0 });
        let challenge = given(json!({ "colour": "white", "start": start, "time_control": clock }));
        self.club.challenge_friend(&self.members[0], &challenge).unwrap();
    }

    pub(crate) fn game(&self) -> Value {
        shown(self.club.room_view(&self.members[0], None))["game"].take()
    }

    pub(crate) fn act(&self, seat: usize, what: &str) -> Result<RoomView, Error> {
        self.club.command_against_friend(&self.members[seat], &command(&self.game(), what))
    }

    pub(crate) fn play(&self, moves: &str) {
        for mv in moves.split(' ') {
            self.act(usize::from(self.game()["position"]["turn"] == "black"), mv).unwrap();
        }
    }
}

#[test]
fn a_room_has_one_game_at_a_time_even_from_two_processes() {
    let (folder, club) = new_club();
    let table = Table::new(&club);
    let elsewhere = Table { club: open(&folder), members: table.members.clone() };
    assert_refused(elsewhere.begin(), "have a game going");
    table.act(1, "resign").unwrap();
    let begun = std::thread::scope(|scope| {
        let rivals = [&table, &elsewhere].map(|each| scope.spawn(|| each.begin().is_ok()));
        rivals.map(|rival| rival.join().unwrap())
    });
    assert_ne!(begun[0], begun[1]);
}

#[test]
fn a_stale_or_untimely_move_changes_nothing() {
    let (_folder, club) = new_club();
    let table = Table::new(&club);
    let stale = table.game();
    assert_refused(table.act(1, "e7e5"), "not your turn");
    table.play("e2e4");
    table.act(0, "take_back").unwrap();
    assert_eq!(table.game()["position"], stale["position"]);
    assert_refused(
        club.command_against_friend(&table.members[0], &command(&stale, "d2d4")),
        "refresh",
    );
    assert_eq!(sans(&table.game()), "");
}

#[test]
fn each_has_two_takebacks_which_a_restart_does_not_renew() {
    let (folder, club) = new_club();
    let mut table = Table::new(&club);
    assert_refused(table.act(0, "take_back"), "no move to take back");
    for moves in ["e2e4", "d2d4 d7d5"] {
        table.play(moves);
        table.act(0, "take_back").unwrap();
    }
    table.club = open(&folder);
    table.play("c2c4 e7e5");
    assert_refused(table.act(0, "take_back"), "no takeback left");
    table.act(1, "take_back").unwrap();
    assert_eq!(
        (sans(&table.game()), &table.game()["takebacks_left"]),
        ("c4".into(), &json!([0, 1]))
    );
}

#[test]
fn an_offer_of_a_draw_stands_until_the_other_answers_or_moves() {
    let (_folder, club) = new_club();
    let table = Table::new(&club);
    table.act(0, "offer_draw").unwrap();
    assert_refused(table.act(0, "accept_draw"), "no draw is on offer");
    table.play("e2e4");
    assert_eq!(table.game()["draw_offer"], "white");
    table.play("e7e5");
    assert_refused(table.act(1, "accept_draw"), "no draw is on offer");
    table.act(1, "offer_draw").unwrap();
    table.act(0, "decline_draw").unwrap();
    assert_refused(table.act(0, "accept_draw"), "no draw is on offer");
    table.act(1, "offer_draw").unwrap();
    table.act(0, "accept_draw").unwrap();
    assert_eq!(table.game()["position"]["verdict"]["ending"], "agreement");
    assert_refused(table.act(0, "take_back"), "the game is over");
}

#[test]
fn a_third_repetition_ends_the_game_across_a_restart() {
    let (folder, club) = new_club();
    let mut table = Table::new(&club);
    table.play("g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1");
    table.club = open(&folder);
    table.play("f6g8");
    assert_eq!(table.game()["position"]["verdict"]["result"], "½-½");
    table.begin().unwrap();
}

#[test]
fn statistics_count_en_passant_as_a_capture_and_castling_as_none() {
    let (_folder, club) = new_club();
    let table = Table::new(&club);
    table.play("e2e4 a7a6 e4e5 d7d5 e5d6 g8f6 g1f3 h7h6 f1b5 a6b5 e1g1 h6h5");
    table.act(1, "take_back").unwrap();
    table.act(1, "resign").unwrap();
    let history = shown(club.history(&table.members[1]));
    let figures = |of: &Value| {
        json!(
            ["name", "wins", "losses", "draws", "moves", "captures", "checks"].map(|key| &of[key])
        )
    };
    assert_eq!(figures(&history["statistics"][0]), json!(["Bo", 0, 1, 0, 5, 1, 0]));
    assert_eq!(figures(&history["statistics"][1]), json!(["Ana", 1, 0, 0, 6, 1, 1]));
    let game = table.game();
    let own = game["moves"].as_array().unwrap().iter().step_by(2);
    let slowest = own.map(|step| step["millis"].as_i64()).max().unwrap();
    assert_eq!(history["statistics"][1]["slowest_millis"].as_i64(), slowest);
}

#[test]
fn notes_are_private_and_other_rooms_games_are_hidden() {
    let (_folder, club) = new_club();
    let table = Table::new(&club);
    let strangers = Table::new(&club);
    let id = table.game()["id"].as_i64().unwrap();
    for note in ["first", "'); DROP TABLE notes; --"] {
        club.set_note(&table.members[0], id, note).unwrap();
        assert_eq!(shown(club.past_game(&table.members[0], id))["note"], note);
    }
    assert_eq!(shown(club.past_game(&table.members[1], id))["note"], "");
    assert_refused(club.past_game(&strangers.members[0], id), "no such game");
    assert_refused(club.set_note(&strangers.members[0], id, "mine"), "no such game");
    assert_refused(club.set_note(&table.members[0], id, &"é".repeat(10_001)), "at most 10000");
}

#[test]
fn the_room_is_sent_again_only_when_it_has_changed() {
    let (_folder, club) = new_club();
    let [ana, bo] = &Table::new(&club).members;
    let known = shown(club.room_view(bo, None))["revision"].as_i64();
    assert_refused(club.say(ana, " \n"), "empty");
    assert_refused(club.say(ana, &"x".repeat(501)), "at most 500");
    assert_eq!(shown(club.room_view(bo, known)), Value::Null);
    club.say(ana, "Good luck").unwrap();
    let message = &shown(club.room_view(bo, known))["chat"][0];
    assert_eq!((&message["name"], &message["text"]), (&json!("Ana"), &json!("Good luck")));
}

#[test]
fn a_renewed_secret_replaces_the_old_one() {
    let (_folder, club) = new_club();
    assert_refused(club.add_room(&["ana".into(), "Ana ".into()]), "different names");
    assert_refused(club.add_room(&["Ana".into(), "B\no".into()]), "one line");
    Table::new(&club);
    let member = || shown(club.rooms())[0]["members"][0].take();
    let admits = |member: &Value| club.admit(member["secret"].as_str().unwrap()).unwrap().is_some();
    let old = member();
    club.renew_secret(old["id"].as_i64().unwrap()).unwrap();
    assert!(!admits(&old) && admits(&member()) && !admits(&json!({ "secret": "" })));
}

#[test]
fn whoever_runs_out_of_time_loses_unless_the_other_has_only_a_king() {
    let (folder, club) = new_club();
    let table = Table::new(&club);
    table.act(0, "resign").unwrap();
    for (start, moves, last_try, result) in [
        ("", "e2e4 e7e5", "g1f3", "0-1"),
        ("4k3/8/8/8/8/8/8/R3K3 b - - 0 1", "e8e7 a1a2", "check_clock", "1-0"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "a1a2 e8e7", "check_clock", "½-½"),
    ] {
        table.begin_with_clocks(start, 1);
        table.act(1, "check_clock").unwrap();
        table.play(moves);
        eventually(|| table.game(), |game| game["clocks"]["left"] != json!([1, 1]));
        table.act(0, last_try).unwrap();
        let game = Table { club: open(&folder), members: table.members.clone() }.game();
        assert_eq!(game["position"]["verdict"], json!({ "result": result, "ending": "timeout" }));
        assert_eq!(game["moves"].as_array().unwrap().len(), 2);
        assert!(game["pgn"].as_str().unwrap().contains("[TimeControl \"0.001+0\"]"));
    }
}

#[test]
fn both_players_see_the_review_of_a_finished_game_and_nobody_else_does() {
    let (_folder, club) = new_club();
    let table = Table::new(&club);
    let [ana, bo] = &table.members;
    table.play("f2f3 e7e5 g2g4");
    assert_refused(club.start_game_review(ana, 1, 10), "once it is over");
    table.play("d8h4");
    assert!(shown(club.game_review(bo, 1)).is_null());

    club.start_game_review(ana, 1, 60_000).unwrap();
    club.start_game_review(bo, 1, 50).unwrap();
    let review = eventually(|| shown(club.game_review(ana, 1)), |it| it["running"] == false);
    assert_eq!(review["marks"][3]["judgement"]["class"], "blunder");
    let [white, black] = [0, 1].map(|side| review["accuracy"][side].as_f64().unwrap());
    assert!(white < 60.0 && black > 80.0, "{white} and {black}");
    assert_eq!(shown(club.reviews()).as_array().unwrap().len(), 1);

    let stranger = &Table::new(&club).members[0];
    assert_refused(club.game_review(stranger, 1), "no such game");
    assert_refused(club.start_game_review(stranger, 1, 10), "no such game");
}
