//! The club's two listeners, and its secrets.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::stage::{PAWL, Process, Stage, TIMEOUT, agent};

const SECRET: &str = "lip_S3cr3tT0k3n";

pub(crate) struct Answer {
    pub(crate) status: u16,
    cookie: String,
    location: String,
    pub(crate) json: Value,
}

/// With a body it is a POST. No redirect is followed.
pub(crate) fn ask(url: &str, headers: &[(&str, &str)], body: Option<Value>) -> Answer {
    let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
    let agent: ureq::Agent = config.max_redirects(0).build().into();
    let method = if body.is_some() { "POST" } else { "GET" };
    let mut request = ureq::http::Request::builder().method(method).uri(url);
    for (name, value) in headers.iter().chain(&[("content-type", "application/json")]) {
        request = request.header(*name, *value);
    }
    let body = body.map(|body| body.to_string()).unwrap_or_default();
    let mut response = agent.run(request.body(body).unwrap()).unwrap();
    let header = |name| response.headers().get(name).map(|value| value.to_str().unwrap().into());
    let [cookie, location] =
        ["set-cookie", "location"].map(|name| header(name).unwrap_or_default());
    let text = response.body_mut().read_to_string().unwrap();
    let json = serde_json::from_str(&text).unwrap_or_default();
    Answer { status: response.status().as_u16(), cookie, location, json }
}

/// A running club, and the address of its host's pages.
pub(crate) fn start_club(stage: &Stage) -> (Process, String) {
    let mut club = stage.start("club --port 0 --no-open");
    let url = club.wait_for_word("http://");
    (club, url)
}

/// The friends' address, and the links of a new room.
fn new_room(dashboard: &str) -> (String, [String; 2]) {
    let names = json!({ "names": ["Ana", "Bo"] });
    let made = ask(&format!("{dashboard}api/v1/club/rooms"), &[], Some(names)).json;
    let url = made["url"].as_str().unwrap();
    let secret = |seat: usize| made["rooms"][0]["members"][seat]["secret"].as_str().unwrap();
    (url.into(), [0, 1].map(|seat| format!("{url}join/{}", secret(seat))))
}

pub(crate) fn cookie_of(link: &str) -> String {
    ask(link, &[], None).cookie.split(';').next().unwrap().into()
}

/// A server that gives every request the same answer, and tells the first line of each.
fn answering(status: u16, body: Value) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (sender, requests) = channel();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(stream.try_clone().unwrap());
            let lines = (&mut reader).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            sender.send(head[0].clone()).ok();
            let body = body.to_string();
            let length = body.len();
            let head = format!("Connection: close\r\nContent-Length: {length}");
            write!(stream, "HTTP/1.1 {status} Mock\r\n{head}\r\n\r\n{body}").ok();
            std::io::copy(&mut reader, &mut std::io::sink()).ok();
        }
    });
    (url, requests)
}

#[test]
fn a_link_becomes_a_cookie_that_opens_its_own_pair_and_nothing_else() {
    let stage = Stage::new();
    let (_club, dashboard) = start_club(&stage);
    let (friends, [link, _]) = new_room(&dashboard);
    let _strangers = new_room(&dashboard);
    let joined = ask(&link, &[], None);
    assert_eq!((joined.status, &*joined.location), (303, "../?as=1#1"));
    assert!(joined.cookie.contains("HttpOnly"), "{}", joined.cookie);
    assert_eq!(ask(&link[..link.len() - 1], &[], None).location, "../#unknown");

    let cookie = cookie_of(&link);
    let status = |path: &str, cookie: &str| {
        ask(&format!("{friends}{path}"), &[("cookie", cookie)], None).status
    };
    assert_eq!(status("api/v1/rooms/1", &cookie), 200);
    assert_eq!(status("api/v1/rooms/1", ""), 401);
    assert_eq!(status("api/v1/rooms/2", &cookie.replace("_1=", "_2=")), 401);
    for path in ["api/v1/club/rooms", "api/v1/club/nets", "api/v1/status", "metrics", "main.js"] {
        assert_eq!(status(path, &cookie), 404, "{path}");
    }
    let forged = [("cookie", &*cookie), ("origin", "https://elsewhere.example")];
    let chat = format!("{friends}api/v1/rooms/1/chat");
    assert_eq!(ask(&chat, &forged, Some(json!({ "text": "hello" }))).status, 403);
}

#[test]
fn a_request_that_names_its_member_never_speaks_as_the_other() {
    let stage = Stage::new();
    let (_club, dashboard) = start_club(&stage);
    let (friends, links) = new_room(&dashboard);
    let [ana, bo] = links.map(|link| cookie_of(&link));
    let both = format!("{}; {bo}", ana.replace("_1=", "_1_1="));
    let speaker = |cookie: &str, member: &str| {
        let headers = [("cookie", cookie), ("pawl-member", member)];
        let answer = ask(&format!("{friends}api/v1/rooms/1"), &headers, None);
        (answer.status, answer.json["you"].clone())
    };
    assert_eq!(speaker(&both, "1"), (200, json!("Ana")));
    assert_eq!(speaker(&both, "2"), (200, json!("Bo")));
    assert_eq!(speaker(&bo, "1"), (401, Value::Null));
    assert_eq!(speaker(&bo.replace("_1=", "_1_1="), "1"), (401, Value::Null));
}

#[test]
fn a_large_file_of_games_gives_its_first_500() {
    let stage = Stage::new();
    let (_club, url) = start_club(&stage);
    let gib = "[초차림 \"마상상마\"]\n[한차림 \"마상상마\"]\n\n1. 79졸78 2. 41병42\n\n";
    for (route, game) in [("janggi/records", gib), ("pgn", "1. e4 e5 *\n\n")] {
        let file = game.repeat(3_000_000 / game.len());
        let mut answer = agent().post(format!("{url}api/v1/club/{route}")).send(&file).unwrap();
        let read: Value =
            serde_json::from_str(&answer.body_mut().read_to_string().unwrap()).unwrap();
        assert_eq!(read["games"].as_array().map(Vec::len), Some(500), "{route}: {}", read["error"]);
        assert_eq!(read["has_more"], true);
    }
}

#[test]
fn those_who_may_only_watch_get_no_secrets_and_no_cores() {
    let stage = Stage::new();
    let _coordinator = stage.start("coordinator");
    let mut dashboard = stage.start("dashboard --port 0 --public");
    let url = dashboard.wait_for_word("http://");
    assert_eq!(ask(&format!("{url}api/v1/club/rooms"), &[], None).status, 401);
    let question = json!({ "net": "builtin" });
    assert_eq!(ask(&format!("{url}api/v1/club/analysis"), &[], Some(question)).status, 401);
}

#[test]
fn a_failing_webhook_fails_no_move_and_a_backup_holds_the_game() {
    let stage = Stage::new();
    let (discord, requests) = answering(400, json!({}));
    let mut command = stage.command(PAWL, "club --port 0 --no-open");
    command.env("PAWL_DISCORD_WEBHOOK", format!("{discord}/api/webhooks/1/{SECRET}"));
    let mut club = Process::of(command.env("PAWL_LOG", "trace"));
    let (friends, [link, _]) = new_room(&club.wait_for_word("http://"));
    let cookie = cookie_of(&link);
    let post = |part: &str, body| {
        ask(&format!("{friends}api/v1/rooms/1/{part}"), &[("cookie", &cookie)], Some(body))
    };
    post("games", json!({ "colour": "white" }));
    let request = json!({ "game": 1, "revision": 0, "action": "move", "uci": "e2e4" });
    assert_eq!(post("orders", request.clone()).status, 200);
    assert_eq!(post("orders", request).status, 409);
    assert!(requests.recv_timeout(TIMEOUT).unwrap().contains(SECRET));
    club.wait_for_word("400");
    let log = club.log();
    let secret = link.rsplit('/').next().unwrap();
    assert!(!log.contains(SECRET) && !log.contains(secret), "{log}");

    stage.stdout("backup copy");
    assert_eq!(stage.json("check --data copy")["files"], 1);
    let mut restored = stage.start("club --data copy --port 0 --no-open");
    let game = ask(&format!("{}api/v1/club/games/1", restored.wait_for_word("http://")), &[], None);
    assert_eq!(game.json["moves"][0]["san"], "e4");
}

#[test]
fn a_lichess_account_is_upgraded_only_by_name_and_its_token_is_never_shown() {
    let stage = Stage::new();
    stage.assert_fails("lichess", 2, "set PAWL_LICHESS_TOKEN");
    let (url, requests) = answering(200, json!({ "id": "ana", "username": "Ana", "ok": true }));
    let lichess = |arguments: &str, message: &str| {
        let mut command = stage.command(PAWL, &format!("lichess {arguments} --url {url}"));
        let mut process =
            Process::of(command.env("PAWL_LICHESS_TOKEN", SECRET).env("PAWL_LOG", "trace"));
        let status = process.wait();
        let log = process.log();
        assert!(log.contains(message) && !log.contains(&SECRET[4..]), "{log}");
        let upgrades = requests.try_iter().filter(|request| request.contains("/upgrade"));
        (status.success(), upgrades.count())
    };
    assert_eq!(lichess("", "pawl lichess upgrade"), (false, 0));
    assert_eq!(lichess("upgrade", "stays as it is"), (false, 0));
    assert_eq!(lichess("upgrade --confirm Bo", "stays as it is"), (false, 0));
    assert_eq!(lichess("upgrade --confirm ana", "Ana is a bot account"), (true, 1));
}
