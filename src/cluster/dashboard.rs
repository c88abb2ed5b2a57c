//! `pawl dashboard`.

use std::net::{IpAddr, SocketAddr};
use std::ops::RangeInclusive;

use anyhow::Context;
use clap::builder::FalseyValueParser;
use pawl_dashboard::Visitors;
use pawl_proto::{DataFolder, Role};
use tokio::net::TcpListener;
use tracing::info;

use crate::member::Member;
use crate::runtime::{block_on, interruption};

const USUAL_PORTS: RangeInclusive<u16> = 8080..=8089;

#[derive(clap::Args)]
pub(crate) struct Dashboard {
    #[command(flatten)]
    member: Member,
    #[command(flatten)]
    port: Port,
}

impl Dashboard {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        block_on(async {
            let (listener, url) = self.port.bind().await?;
            let link = self.member.link(folder, Role::Admin).await?;
            info!("The dashboard is at {url}");
            tokio::select! {
                served = pawl_dashboard::serve(listener, link, self.port.visitors()) => Ok(served?),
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
    /// The dashboard's address. Beyond loopback anyone who can reach it may watch
    #[arg(long, env = "PAWL_BIND", value_name = "IP", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// Only the admin can reach that address, as in a container whose port is published on loopback
    #[arg(long, env = "PAWL_PRIVATE_NETWORK", value_parser = FalseyValueParser::new())]
    private_network: bool,
}

impl Port {
    pub(super) fn visitors(&self) -> Visitors {
        let is_private = self.bind.is_loopback() || self.private_network;
        if is_private { Visitors::AdminOnly } else { Visitors::Anyone }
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
