//! Against a mock that answers as Lichess's specification says that it does.

use std::sync::atomic::AtomicUsize;

use serde_json::{Value, json};

use super::*;
use crate::mock::{Call, Server};

const OK: &str = r#"{"ok":true}"#;
const RATE_LIMIT_PAUSE: Duration = Duration::from_millis(700);
/// White can mate at once, or castle first.
const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1";

struct Fixture {
    server: Server,
    events: Call,
    stop: Arc<AtomicBool>,
    nets_asked: Arc<AtomicUsize>,
    bot: thread::JoinHandle<Result<(), Error>>,
}

impl Fixture {
    fn new(settings: Settings) -> Self {
        Self::with_pause(settings, RATE_LIMIT_PAUSE)
    }

    fn with_pause(settings: Settings, rate_limit_pause: Duration) -> Self {
        let server = Server::start();
        let stop = Arc::<AtomicBool>::default();
        let nets_asked = Arc::<AtomicUsize>::default();
        let mut lichess = Lichess::new(&server.url, " lip_secret\n").unwrap();
        lichess.rate_limit_pause = rate_limit_pause;
        let stopped = stop.clone();
        let asked = nets_asked.clone();
        let nets = Box::new(move || (Net::classical(), asked.fetch_add(1, Relaxed).to_string()));
        let bot = thread::spawn(move || play(lichess, settings, 1, nets, &stopped));
        let account = server.expect("GET /api/account");
        assert_eq!(account.header("authorization"), "Bearer lip_secret");
        account.answer(200, json!({ "id": "pawl", "username": "Pawl", "title": "BOT" }));
        let events = server.expect("GET /api/stream/event").answer(200, "");
        Self { server, events, stop, nets_asked, bot }
    }

    /// A casual blitz game against a human, but for `changes`.
    fn challenge(&mut self, id: &str, changes: Value) {
        let mut challenge = json!({
            "id": id, "status": "created", "challenger": { "id": "guest", "name": "Guest" },
            "destUser": { "id": "pawl", "name": "Pawl" }, "variant": { "key": "standard" },
            "rated": false, "speed": "blitz", "color": "random",
        });
        challenge.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        self.events.send(json!({ "type": "challenge", "challenge": challenge }));
    }

    fn start(&mut self, id: &str) {
        self.events.send(json!({ "type": "gameStart", "game": { "gameId": id, "fullId": "x" } }));
    }

    /// The bot has White.
    fn open(&self, id: &str, fen: &str, moves: &str) -> Call {
        let full = json!({
            "type": "gameFull", "id": id, "variant": { "key": "fromPosition" }, "speed": "bullet",
            "white": { "id": "pawl", "name": "Pawl" }, "black": { "aiLevel": 1 },
            "initialFen": fen, "state": state(moves, "started"),
        });
        self.server.expect(&format!("GET /api/bot/game/stream/{id}")).answer(200, full)
    }

    /// Whatever the game's thread had to send would come before the claim that this provokes.
    fn assert_no_move(&self, id: &str, game: &mut Call) {
        game.send(json!({ "type": "opponentGone", "gone": true, "claimWinInSeconds": 0 }));
        self.server.expect(&format!("POST /api/bot/game/{id}/claim-victory")).answer(400, "");
    }

    fn reason(&self, id: &str) -> String {
        let call = self.server.expect(&format!("POST /api/challenge/{id}/decline")).answer(200, OK);
        String::from_utf8(call.body).unwrap().replace("reason=", "")
    }
}

fn state(moves: &str, status: &str) -> Value {
    json!({
        "type": "gameState", "moves": moves, "status": status,
        "wtime": 6000, "btime": 6000, "winc": 0, "binc": 0,
    })
}

#[test]
fn challenges_are_declined_with_the_reason_that_the_settings_give() {
    let settings = r#"{"speeds": ["ultraBullet", "Blitz", "classical"], "modes": ["casual"], "opponents": ["humans"]}"#;
    let mut fixture = Fixture::new(serde_json::from_str(settings).unwrap());
    fixture.events.send("not JSON");
    fixture.events.send(json!({ "type": "somethingNew" }));
    fixture.challenge("own", json!({ "challenger": { "id": "pawl" } }));
    for (changes, reason) in [
        (json!({ "variant": { "key": "atomic" } }), "variant"),
        (json!({ "initialFen": "8/8/8/8/8/8/8/KQ6 w - - 0 1" }), "variant"),
        (json!({ "speed": "ultraBullet" }), "tooFast"),
        (json!({ "speed": "bullet" }), "tooFast"),
        (json!({ "speed": "rapid" }), "timeControl"),
        (json!({ "speed": "correspondence" }), "tooSlow"),
        (json!({ "rated": true }), "casual"),
        (json!({ "challenger": { "id": "other", "title": "BOT" } }), "noBot"),
    ] {
        fixture.challenge("a", changes);
        assert_eq!(fixture.reason("a"), reason);
    }
    fixture.challenge("b", json!({}));
    fixture.challenge("c", json!({}));
    fixture.server.expect("POST /api/challenge/b/accept").answer(200, OK);
    assert_eq!(fixture.reason("c"), "later");
}

#[test]
fn a_game_is_resumed_after_cuts_and_each_move_is_played_once() {
    let mut fixture = Fixture::new(Settings::default());
    fixture.start("g");
    let mut game = fixture.open("g", BACK_RANK, "e1c1");
    game.send(
        json!({ "type": "chatLine", "username": "Guest", "text": "hello", "room": "player" }),
    );

    // It is not the bot's turn, and a move would come before the requests that are expected next.
    drop(fixture.events);
    fixture.events = fixture.server.expect("GET /api/stream/event").answer(200, "");
    fixture.start("g");
    drop(game);
    // Castling may be written either way. The move is lost on its way, and so is sent again.
    let _cut = fixture.open("g", BACK_RANK, "e1a1 g8h8");
    drop(fixture.server.expect("POST /api/bot/game/g/move/d1d8"));
    let mut game = fixture.open("g", BACK_RANK, "e1c1 g8h8");
    fixture.server.expect("POST /api/bot/game/g/move/d1d8").answer(200, OK);
    game.send(state("e1c1 g8h8", "started"));
    fixture.assert_no_move("g", &mut game);

    fixture.stop.store(true, Relaxed);
    fixture.assert_no_move("g", &mut game);
    assert!(!fixture.bot.is_finished());
    game.send(state("e1c1 g8h8 d1d8", "mate"));
    fixture.bot.join().unwrap().unwrap();
    assert_eq!(fixture.nets_asked.load(Relaxed), 1);
}

#[test]
fn a_request_is_repeated_and_a_challenge_answered_only_after_the_pause_for_a_429() {
    let mut fixture = Fixture::new(Settings::default());
    fixture.start("g");
    let _game = fixture.open("g", BACK_RANK, "");
    let slow = fixture.server.expect("POST /api/bot/game/g/move/a1a8");
    fixture.challenge("a", json!({}));

    let limited = Instant::now();
    slow.answer(429, "");
    let mut routes = [(); 2].map(|()| {
        let call = fixture.server.next();
        assert!(call.arrived - limited >= RATE_LIMIT_PAUSE);
        call.answer(200, OK).route
    });
    routes.sort();
    assert_eq!(routes, ["POST /api/bot/game/g/move/a1a8", "POST /api/challenge/a/decline"]);
}

#[test]
fn a_game_goes_on_while_an_answer_hangs_or_waits_after_a_429() {
    for is_limited in [false, true] {
        let mut fixture = Fixture::with_pause(Settings::default(), Duration::from_secs(3600));
        fixture.challenge("a", json!({}));
        let accept = fixture.server.expect("POST /api/challenge/a/accept");
        let _hanging = if is_limited {
            drop(accept.answer(429, ""));
            None
        } else {
            Some(accept)
        };
        fixture.start("g");
        let _game = fixture.open("g", BACK_RANK, "");
        fixture.server.expect("POST /api/bot/game/g/move/a1a8");
    }
}

#[test]
fn past_the_days_games_against_bots_a_challenge_is_declined_and_the_next_accepted() {
    let mut fixture = Fixture::with_pause(Settings::default(), Duration::from_secs(3600));
    fixture.challenge("a", json!({ "challenger": { "id": "other", "title": "BOT" } }));
    let limit =
        json!({ "error": "No more", "ratelimit": { "key": "bot.vsBot.day", "seconds": 600 } });
    fixture.server.expect("POST /api/challenge/a/accept").answer(429, limit);
    assert_eq!(fixture.reason("a"), "later");
    fixture.challenge("b", json!({ "challenger": null }));
    fixture.server.expect("POST /api/challenge/b/accept");
}

#[test]
fn an_opponent_who_has_gone_loses_and_each_game_gets_the_newest_net() {
    let mut fixture = Fixture::new(Settings::default());
    for (id, nets) in [("g", 1), ("h", 2)] {
        fixture.start(id);
        let mut game = fixture.open(id, "startpos", "e2e4 e7e5 g1f3");
        game.send(json!({ "type": "opponentGone", "gone": true, "claimWinInSeconds": 0 }));
        fixture.server.expect(&format!("POST /api/bot/game/{id}/claim-victory")).answer(200, OK);
        game.send(state("e2e4 e7e5 g1f3", "timeout"));
        assert_eq!(fixture.nets_asked.load(Relaxed), nets);
    }
}

#[test]
fn a_revoked_token_ends_the_bot() {
    let Fixture { server, events, bot, .. } = Fixture::new(Settings::default());
    drop(events);
    server.expect("GET /api/stream/event").answer(503, "");
    server.expect("GET /api/stream/event").answer(401, r#"{"error": "No such token"}"#);
    assert!(matches!(bot.join().unwrap(), Err(Error::Token)));
}
