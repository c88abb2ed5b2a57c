//! Telling a Discord channel of each move, in order, on a thread that no player waits for.

mod notification;
#[cfg(test)]
mod tests;

use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};
use tracing::warn;
use ureq::Agent;

pub(crate) use self::notification::Notification;
use crate::error::{Error, Result};
use crate::{http, picture};

const MAX_WAITING: usize = 200;
const TRIES: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(3600);
/// A link of this length, two names and a move still fit in Discord's 2,000 characters.
const MAX_LINK_BYTES: usize = 1000;
const BOUNDARY: &str = "pawl-5f0c7d1e9b3a4c68a2d7e4b1";

/// Where moves are announced. Its address is a secret, and is never shown.
pub struct Webhook {
    agent: Agent,
    url: String,
    link: String,
    pictures: bool,
}

pub(crate) struct Notifier(SyncSender<(i64, Notification)>);

/// Discord does not know the webhook. It bans clients that keep calling a deleted one.
struct Gone;

impl Webhook {
    /// Posts to `url`, with `link` as the address of the players' page.
    pub fn new(url: &str, link: &str, pictures: bool) -> Result<Self> {
        let url = with_version(url.trim());
        let agent = http::agent_for(&url).ok_or_else(|| {
            Error::invalid("the Discord webhook is an https:// address, as Discord copies it")
        })?;
        if link.len() > MAX_LINK_BYTES {
            return Err(Error::Invalid(format!("the link has over {MAX_LINK_BYTES} bytes")));
        }
        Ok(Self { agent, url, link: link.to_owned(), pictures })
    }

    fn post_all(&self, waiting: impl IntoIterator<Item = (i64, Notification)>) {
        for (room, notification) in waiting {
            if self.post(room, &notification).is_err() {
                warn!("Discord does not know the webhook, so no more moves are announced");
                return;
            }
        }
    }

    fn post(&self, room: i64, notification: &Notification) -> Result<(), Gone> {
        let (kind, body) = self.message(room, notification);
        let user_agent = format!("DiscordBot ({}, {})", self.link, env!("CARGO_PKG_VERSION"));
        let mut last_error = String::new();
        for tried in 0..TRIES {
            let mut pause = FIRST_PAUSE * 2u32.pow(tried);
            let request = self.agent.post(&self.url).header("User-Agent", &user_agent);
            match request.content_type(&kind).send(&body[..]) {
                Err(error) => last_error = error.to_string().replace(&self.url, "the webhook"),
                Ok(mut answer) => {
                    last_error = format!("Discord answered {}", answer.status());
                    match answer.status().as_u16() {
                        200..300 => return Ok(()),
                        401 | 403 | 404 => return Err(Gone),
                        429 => pause = retry_after(answer.body_mut()).unwrap_or(pause),
                        500.. => {}
                        _ => break,
                    }
                }
            }
            sleep(pause);
        }
        warn!("A move was not announced: {last_error}");
        Ok(())
    }

    /// The content type and the body of the request that posts `notification`.
    fn message(&self, room: i64, notification: &Notification) -> (String, Vec<u8>) {
        let content = format!("{}\n<{}#{room}>", notification.text, self.link);
        let payload =
            json!({ "content": content, "allowed_mentions": { "parse": [] } }).to_string();
        if !self.pictures {
            return ("application/json".into(), payload.into());
        }
        let part = |name: &str, kind: &str| {
            format!(
                "--{BOUNDARY}\r\nContent-Disposition: form-data; {name}\r\nContent-Type: {kind}\r\n\r\n"
            )
        };
        let Notification { board, moved, .. } = notification;
        let body = [
            part(r#"name="payload_json""#, "application/json").as_bytes(),
            payload.as_bytes(),
            b"\r\n",
            part(r#"name="files[0]"; filename="board.png""#, "image/png").as_bytes(),
            &picture::png(board, board.side_to_move(), moved),
            format!("\r\n--{BOUNDARY}--\r\n").as_bytes(),
        ]
        .concat();
        (format!("multipart/form-data; boundary={BOUNDARY}"), body)
    }
}

/// Discord copies the address without a version, and its oldest gives `retry_after` in milliseconds.
fn with_version(url: &str) -> String {
    let parts = url
        .split_once("/api/")
        .and_then(|(site, rest)| Some((site, rest.split_once("webhooks/")?.1)));
    parts.map_or(url.to_owned(), |(site, webhook)| format!("{site}/api/v10/webhooks/{webhook}"))
}

fn retry_after(body: &mut ureq::Body) -> Option<Duration> {
    let answer: Value = serde_json::from_slice(&body.read_to_vec().ok()?).ok()?;
    Some(Duration::try_from_secs_f64(answer["retry_after"].as_f64()?).ok()?.min(LONGEST_PAUSE))
}

impl Notifier {
    pub(crate) fn start(webhook: Webhook) -> Self {
        let (sender, waiting) = sync_channel::<(i64, Notification)>(MAX_WAITING);
        std::thread::spawn(move || webhook.post_all(waiting));
        Self(sender)
    }

    pub(crate) fn announce(&self, room: i64, notification: Notification) {
        if let Err(TrySendError::Full(_)) = self.0.try_send((room, notification)) {
            warn!("A move was not announced: {MAX_WAITING} others are waiting for Discord");
        }
    }
}
