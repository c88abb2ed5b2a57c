//! The listener for games between two people, and who is told of their moves.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;

use anyhow::Context;
use clap::builder::FalseyValueParser;
use pawl_club::Webhook;
use pawl_data::UsageError;
use tokio::net::TcpListener;

const USUAL_PORTS: RangeInclusive<u16> = 8090..=8099;
const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
/// It is a secret, so there is no flag, which others could read in the list of processes.
const WEBHOOK: &str = "PAWL_DISCORD_WEBHOOK";

#[derive(clap::Args)]
pub(super) struct FriendsFlags {
    /// Where games between two people are served, such as 0.0.0.0:8090 [default: 127.0.0.1:8090, or the next that is free]
    #[arg(long, env = "PAWL_FRIENDS", value_name = "ADDR", value_parser = address)]
    friends: Option<SocketAddr>,
    /// How the players reach that address, if through a proxy or a router
    #[arg(long, env = "PAWL_FRIENDS_URL", value_name = "URL", value_parser = url)]
    friends_url: Option<String>,
    /// Announce their moves at PAWL_DISCORD_WEBHOOK without a picture of the board
    #[arg(long, env = "PAWL_NO_DISCORD_PICTURES", value_parser = FalseyValueParser::new())]
    no_discord_pictures: bool,
}

impl FriendsFlags {
    /// The listener, and the address of its page. Unless one is named, a taken port stops nothing.
    pub(super) async fn bind(&self, on_any_port: bool) -> anyhow::Result<(TcpListener, String)> {
        let usual = USUAL_PORTS.filter(|_| !on_any_port).chain([0]);
        let choices: Vec<SocketAddr> = match self.friends {
            Some(address) => vec![address],
            None => usual.map(|port| (LOOPBACK, port).into()).collect(),
        };
        let listener = TcpListener::bind(&choices[..]).await.with_context(|| {
            format!("cannot serve friends on {} (name another address with --friends)", choices[0])
        })?;
        let url = match (&self.friends_url, listener.local_addr()?) {
            (Some(url), _) => url.clone(),
            (None, address) if address.ip().is_unspecified() => {
                format!("http://{}:{}/", gethostname::gethostname().display(), address.port())
            }
            (None, address) => format!("http://{address}/"),
        };
        Ok((listener, url))
    }

    pub(super) fn webhook(&self, link: &str) -> Result<Option<Webhook>, UsageError> {
        let given = std::env::var(WEBHOOK).ok().filter(|url| !url.trim().is_empty());
        let webhook = given.map(|url| Webhook::new(&url, link, !self.no_discord_pictures));
        webhook.transpose().map_err(|why| UsageError(format!("{WEBHOOK}: {why}")))
    }
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim();
    let port_alone = || text.parse().ok().map(|port: u16| (LOOPBACK, port).into());
    let ip_alone = || text.parse().ok().map(|ip: IpAddr| (ip, *USUAL_PORTS.start()).into());
    let address = text.parse().ok().or_else(port_alone).or_else(ip_alone);
    address.ok_or("expected an IP address and a port, such as 0.0.0.0:8090")
}

/// With a slash at its end.
fn url(text: &str) -> Result<String, &'static str> {
    let text = text.trim().trim_end_matches('/');
    let rest = text.strip_prefix("https://").or(text.strip_prefix("http://"));
    let is_plain = |letter: char| letter.is_alphanumeric() || "-._~:/[]%".contains(letter);
    match rest {
        Some(rest) if rest.chars().all(is_plain) => Ok(format!("{text}/")),
        _ => Err("expected an address such as https://chess.example.org"),
    }
}
