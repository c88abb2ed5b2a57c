//! Against a mock that answers as Discord's documentation says that it does.

use std::sync::Arc;

use pawl_arena::Cores;

use super::*;
use crate::game::Action;
use crate::line::Colour;
use crate::mock::Server;
use crate::{Challenge, Club, GameCommand, Member};

const ROUTE: &str = "POST /api/v10/webhooks/1/key";

struct Table {
    club: Arc<Club>,
    members: Vec<Member>,
    discord: Server,
    _folder: tempfile::TempDir,
}

impl Table {
    fn new(white: &str, pictures: bool) -> Self {
        let discord = Server::start();
        let folder = tempfile::tempdir().unwrap();
        let url = format!("{}/api/webhooks/1/key", discord.url);
        let webhook = Webhook::new(&url, "https://chess.example/", pictures).unwrap();
        let club = Club::new(folder.path(), Cores::new(1), Some(webhook));
        club.add_room(&[white.into(), "Black".into()]).unwrap();
        let members = club.store.read(|tables| tables.members()).unwrap();
        let challenge =
            Challenge { colour: Some(Colour::White), start: String::new(), time_control: None };
        club.challenge_friend(&members[0], &challenge).unwrap();
        Self { club, members, discord, _folder: folder }
    }

    fn play(&self, ply: usize, uci: &str) {
        let command =
            GameCommand { game: 1, revision: ply as i64, action: Action::Move { uci: uci.into() } };
        self.club.command_against_friend(&self.members[ply % 2], &command).unwrap();
    }
}

#[test]
fn a_move_is_announced_with_a_link_and_names_that_stay_text() {
    let table = Table::new("@everyone *[a](b)", false);
    table.discord.expect(ROUTE).answer(204, "");
    table.play(0, "e2e4");
    let call = table.discord.expect(ROUTE);
    let content = concat!(
        r"**\@everyone \*\[a\]\(b\)** played 1. e4. **Black** is to move.",
        "\n<https://chess.example/#1>"
    );
    assert_eq!(call.header("content-type"), "application/json");
    assert!(call.header("user-agent").starts_with("DiscordBot (https://chess.example/, 0."));
    assert_eq!(
        serde_json::from_slice::<Value>(&call.body).unwrap(),
        json!({ "content": content, "allowed_mentions": { "parse": [] } })
    );
}

#[test]
fn the_picture_is_the_first_file_of_a_form() {
    let call = Table::new("White", true).discord.expect(ROUTE);
    let boundary =
        call.header("content-type").strip_prefix("multipart/form-data; boundary=").unwrap();
    let body = String::from_utf8_lossy(&call.body);
    let parts: Vec<_> = body.split(&format!("--{boundary}")).collect();
    let ["", payload, file, "--\r\n"] = parts[..] else { panic!("{} parts", parts.len()) };
    assert!(payload.contains(r#"name="payload_json""#) && payload.contains(r#""parse":[]"#));
    assert!(file.contains(r#"name="files[0]"; filename="board.png""#) && file.contains("PNG\r\n"));
}

#[test]
fn moves_go_on_while_discord_hangs_limits_fails_and_forgets_the_webhook() {
    let table = Table::new("White", false);
    let hanging = table.discord.expect(ROUTE);
    table.play(0, "e2e4");
    table.play(1, "e7e5");

    let first = hanging.body.clone();
    let limited = std::time::Instant::now();
    hanging.answer(429, r#"{"message": "You are being rate limited.", "retry_after": 0.75}"#);
    let again = table.discord.expect(ROUTE);
    assert!(again.body == first && again.arrived - limited >= Duration::from_millis(750));
    again.answer(502, "");
    assert_eq!(table.discord.expect(ROUTE).answer(204, "").body, first);

    let second = table.discord.expect(ROUTE).answer(404, r#"{"code": 10015}"#).body;
    assert!(String::from_utf8(second).unwrap().contains("1. e4"));
    table.play(2, "g1f3");
}

#[test]
fn nothing_more_is_sent_to_a_webhook_that_discord_has_forgotten() {
    let discord = Server::start();
    let url = format!("{}/api/v6/webhooks/1/key", discord.url);
    let webhook = Webhook::new(&url, "https://chess.example/", false).unwrap();
    let posting = std::thread::spawn(move || {
        let notification = |room| {
            (
                room,
                Notification {
                    text: "A move".into(),
                    board: Default::default(),
                    moved: Vec::new(),
                },
            )
        };
        let mut waiting = (1..=3).map(notification);
        webhook.post_all(&mut waiting);
        waiting.count()
    });
    discord.expect(ROUTE).answer(404, r#"{"code": 10015}"#);
    assert_eq!(posting.join().unwrap(), 2);
}
