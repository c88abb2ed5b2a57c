//! Where the pages are served, and opening them.

use std::net::{IpAddr, SocketAddr};
use std::ops::RangeInclusive;

use anyhow::Context;
use clap::builder::FalseyValueParser;
use pawl_arena::Cores;
use pawl_club::Club;
use pawl_dashboard::{Access, Site};
use pawl_proto::DataFolder;
use tokio::net::TcpListener;
use tracing::info;

use super::friends::FriendsFlags;

const USUAL_PORTS: RangeInclusive<u16> = 8080..=8089;

#[derive(clap::Args)]
pub(super) struct SiteFlags {
    /// The dashboard's port [default: 8080, or the next that is free]
    #[arg(long, env = "PAWL_PORT", value_name = "N")]
    port: Option<u16>,
    /// The dashboard's address. Beyond loopback it asks for the admin's token
    #[arg(long, env = "PAWL_BIND", value_name = "IP", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// Only the admin can reach that address, as in a container whose port is published on loopback
    #[arg(long, env = "PAWL_PRIVATE_NETWORK", value_parser = FalseyValueParser::new())]
    private_network: bool,
    /// Let anyone who can reach that address watch; the controls still need the admin's token
    #[arg(long, env = "PAWL_PUBLIC", value_parser = FalseyValueParser::new(), conflicts_with = "private_network")]
    public: bool,
    #[command(flatten)]
    friends: FriendsFlags,
}

impl SiteFlags {
    pub(super) fn access(&self) -> Access {
        match self.bind.is_loopback() || self.private_network {
            _ if self.public => Access::Public,
            true => Access::Trusted,
            false => Access::Locked,
        }
    }

    /// The site, and the address to open in a browser.
    pub(super) async fn open(
        &self,
        folder: &DataFolder,
        cores: &Cores,
    ) -> anyhow::Result<(Site, String)> {
        folder.check_format()?;
        let (listener, url) = self.bind().await?;
        let (friends, friends_url) = self.friends.bind(self.port == Some(0)).await?;
        let club =
            Club::new(&folder.club_path(), cores.clone(), self.friends.webhook(&friends_url)?);
        Ok((Site::new(listener, self.access(), club, friends, friends_url), url))
    }

    async fn bind(&self) -> anyhow::Result<(TcpListener, String)> {
        let ports = self.port.map_or(USUAL_PORTS, |port| port..=port);
        let first = *ports.start();
        let choices: Vec<SocketAddr> = ports.map(|port| (self.bind, port).into()).collect();
        let listener = TcpListener::bind(&choices[..]).await.with_context(|| {
            format!(
                "cannot serve the dashboard on port {first} of {} (name another with --port)",
                self.bind
            )
        })?;
        let url = match listener.local_addr()? {
            address if address.ip().is_unspecified() => {
                format!("http://localhost:{}/", address.port())
            }
            address => format!("http://{address}/"),
        };
        Ok((listener, url))
    }
}

#[derive(clap::Args)]
pub(super) struct Browser {
    /// Do not open the pages in a browser
    #[arg(long)]
    no_open: bool,
}

impl Browser {
    /// Without a desktop the only browser would be a text one, which takes over the terminal.
    pub(super) fn open(&self, url: String) {
        let is_set = |name| std::env::var_os(name).is_some();
        let has_desktop = cfg!(any(windows, target_os = "macos"))
            || ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME", "BROWSER"].into_iter().any(is_set);
        if has_desktop && !self.no_open {
            std::thread::spawn(move || {
                webbrowser::open(&url)
                    .unwrap_or_else(|error| info!("Cannot open a browser: {error}"));
            });
        }
    }
}
