//! `pawl dashboard`.

use std::net::{IpAddr, SocketAddr};
use std::ops::RangeInclusive;

use anyhow::Context;
use clap::builder::FalseyValueParser;
use pawl_arena::Cores;
use pawl_dashboard::Access;
use pawl_proto::{DataFolder, Role};
use tokio::net::TcpListener;
use tracing::info;

use crate::flags::Threads;
use crate::member::Member;
use crate::runtime::{block_on, interruption};

const USUAL_PORTS: RangeInclusive<u16> = 8080..=8089;

#[derive(clap::Args)]
pub(crate) struct Dashboard {
    #[command(flatten)]
    member: Member,
    #[command(flatten)]
    port: Port,
    #[command(flatten)]
    threads: Threads,
}

impl Dashboard {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        block_on(async {
            let (listener, url) = self.port.bind().await?;
            let link = self.member.link(folder, Role::Admin).await?;
            info!("The dashboard is at {url}");
            tokio::select! {
                served = pawl_dashboard::serve(listener, link, self.port.access(), Cores::new(self.threads.count())) => Ok(served?),
                interrupted = interruption() => Ok(interrupted?),
            }
        })
    }
}

#[derive(clap::Args)]
pub(super) struct Port {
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
}

impl Port {
    pub(super) fn access(&self) -> Access {
        match self.bind.is_loopback() || self.private_network {
            _ if self.public => Access::Public,
            true => Access::Trusted,
            false => Access::Locked,
        }
    }

    /// The listener, and the address to open in a browser.
    pub(super) async fn bind(&self) -> anyhow::Result<(TcpListener, String)> {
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
