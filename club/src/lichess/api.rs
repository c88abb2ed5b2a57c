//! Calls to Lichess.

use std::io::{BufRead, BufReader, Read};
use std::thread::sleep;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tracing::{debug, warn};
use ureq::http::{Response, StatusCode};
use ureq::{Agent, Body};

use super::turns::{Turns, Urgency};
use crate::http;

const MAX_LINE_BYTES: u64 = 1 << 20;
/// The limit on a day's games against bots, which no pause of a minute lifts.
const GAMES_AGAINST_BOTS: &str = "bot.vsBot.day";

/// Why Lichess did not do what it was asked to.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("Lichess's address must begin with https://")]
    Address,
    #[error("Lichess does not accept the token; make one with the scope bot:play")]
    Token,
    #[error("{0} is not a bot account; `pawl lichess upgrade` makes it one")]
    NoBot(String),
    #[error("Lichess refuses: {0:.200}")]
    Refused(String),
    #[error("a daily limit of Lichess is reached: {0:.200}")]
    Limited(String),
    #[error("Lichess is out of reach: {0:.200}")]
    OutOfReach(String),
}

/// An account on Lichess. It has no `Debug`, which would show the token.
pub struct Lichess {
    agent: Agent,
    url: String,
    authorization: String,
    turns: Turns,
    pub(super) rate_limit_pause: Duration,
}

/// The account that a token belongs to.
#[derive(Debug, Deserialize)]
pub struct Account {
    pub(super) id: String,
    /// The name that Lichess shows.
    pub username: String,
    title: Option<String>,
}

impl Account {
    /// Whether the account has been upgraded to a bot account.
    pub fn is_bot(&self) -> bool {
        self.title.as_deref() == Some("BOT")
    }
}

impl Lichess {
    /// The account of `token` on the server at `url`. Nothing is sent yet.
    pub fn new(url: &str, token: &str) -> Result<Self, Error> {
        let token = token.trim().trim_matches(['"', '\'']);
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::Token);
        }
        Ok(Self {
            agent: http::agent_for(url).ok_or(Error::Address)?,
            url: url.trim_end_matches('/').to_owned(),
            authorization: format!("Bearer {token}"),
            turns: Turns::default(),
            rate_limit_pause: Duration::from_secs(60),
        })
    }

    /// Fetches the account that the token belongs to.
    pub fn account(&self) -> Result<Account, Error> {
        let bytes = self.get("account")?.read_to_vec().map_err(out_of_reach)?;
        serde_json::from_slice(&bytes).map_err(out_of_reach)
    }

    /// Upgrades the account to a bot account, for good. Lichess allows that only if it has played
    /// no game.
    pub fn upgrade(&self) -> Result<(), Error> {
        self.post("bot/account/upgrade", &[])
    }

    pub(super) fn post(&self, path: &str, form: &[(&str, &str)]) -> Result<(), Error> {
        let mut body = self.call(path, || {
            let request = self.agent.post(format!("{}/api/{path}", self.url));
            request.header("Authorization", &self.authorization).send_form(form.iter().copied())
        })?;
        // A connection is used again only once its answer has been read.
        body.read_to_vec().ok();
        Ok(())
    }

    /// The lines of a stream until it ends or fails. A blank or unknown one is `None`.
    pub(super) fn stream<T: DeserializeOwned>(
        &self,
        path: &str,
    ) -> Result<impl Iterator<Item = Option<T>> + use<T>, Error> {
        let mut reader = BufReader::new(self.get(path)?.into_reader());
        Ok(std::iter::from_fn(move || {
            let mut line = Vec::new();
            reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
            let read = |line| serde_json::from_slice(line).inspect_err(|why| debug!("{why}")).ok();
            let content = Some(line.trim_ascii()).filter(|content| !content.is_empty());
            line.ends_with(b"\n").then(|| content.and_then(read))
        }))
    }

    fn get(&self, path: &str) -> Result<Body, Error> {
        self.call(path, || {
            let request = self.agent.get(format!("{}/api/{path}", self.url));
            request.header("Authorization", &self.authorization).call()
        })
    }

    /// Sends a request. One that hits the rate limit is sent again after the pause.
    fn call(
        &self,
        path: &str,
        send: impl Fn() -> Result<Response<Body>, ureq::Error>,
    ) -> Result<Body, Error> {
        let urgency = if path.starts_with("bot/game/") { Urgency::Game } else { Urgency::Other };
        loop {
            let turn = self.turns.take(urgency);
            let (head, mut body) = send().map_err(out_of_reach)?.into_parts();
            match head.status.as_u16() {
                200..300 => return Ok(body),
                401 | 403 => return Err(Error::Token),
                400..500 => {}
                _ => return Err(out_of_reach(head.status)),
            }
            let answer = body.read_to_vec().unwrap_or_default();
            let answer: serde_json::Value = serde_json::from_slice(&answer).unwrap_or_default();
            let why = answer["error"].as_str().map_or(head.status.to_string(), Into::into);
            if answer["ratelimit"]["key"] == GAMES_AGAINST_BOTS {
                return Err(Error::Limited(why));
            } else if head.status != StatusCode::TOO_MANY_REQUESTS {
                return Err(Error::Refused(why));
            }
            warn!("Lichess has had too many requests; waiting {:?}", self.rate_limit_pause);
            turn.end_with_pause(self.rate_limit_pause);
            sleep(self.rate_limit_pause);
        }
    }
}

fn out_of_reach(cause: impl ToString) -> Error {
    Error::OutOfReach(cause.to_string())
}

/// The pauses between tries to reconnect, which double up to a limit.
pub(super) struct Backoff {
    next: Duration,
    longest: Duration,
}

impl Backoff {
    const FIRST: Duration = Duration::from_millis(500);

    pub(super) fn up_to(longest: Duration) -> Self {
        Self { next: Self::FIRST, longest }
    }

    pub(super) fn wait(&mut self) {
        sleep(self.next);
        self.next = (2 * self.next).min(self.longest);
    }

    pub(super) fn reset(&mut self) {
        self.next = Self::FIRST;
    }
}
