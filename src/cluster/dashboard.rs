//! `pawl dashboard`.

use std::net::{Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;

use anyhow::Context;
use pawl_proto::{DataFolder, Role};
use tokio::net::TcpListener;
use tracing::info;

use crate::member::Join;
use crate::runtime::{block_on, interruption};

const USUAL_PORTS: RangeInclusive<u16> = 8080..=8089;

#[derive(clap::Args)]
pub(crate) struct Dashboard {
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    port: Port,
}

impl Dashboard {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        block_on(async {
            let (listener, url) = self.port.bind().await?;
            let link = self.join.link(folder, Role::Admin).await?;
            info!("The dashboard is at {url}");
            tokio::select! {
                served = pawl_dashboard::serve(listener, link) => Ok(served?),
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
}

impl Port {
    /// The listener, and the address to open in a browser.
    pub(super) async fn bind(&self) -> anyhow::Result<(TcpListener, String)> {
        let ports = self.port.map_or(USUAL_PORTS, |port| port..=port);
        let first = *ports.start();
        let choices: Vec<SocketAddr> =
            ports.map(|port| (Ipv4Addr::LOCALHOST, port).into()).collect();
        let listener = TcpListener::bind(&choices[..]).await.with_context(|| {
            format!("cannot serve the dashboard on port {first} (name another with --port)")
        })?;
        let url = format!("http://{}/", listener.local_addr()?);
        Ok((listener, url))
    }
}
