//! `pawl submit`.

use pawl_proto::DataFolder;
use pawl_proto::v1::SubmitNetRequest;
use serde_json::json;

use crate::admin::{call, upload, with_admin};
use crate::commands::Output;
use crate::member::Join;
use crate::player::Player;
use crate::runtime::block_on;

#[derive(clap::Args)]
pub(crate) struct Submit {
    /// A net in Pawl's format or bullet's layout, classical weights in TOML, or builtin, classical or gen:N
    #[arg(value_name = "NET")]
    net: Player,
    /// What the status calls it [default: NET]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    output: Output,
}

impl Submit {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let (bytes, name) =
            (self.net.any_net(folder)?.to_bytes(), self.name.unwrap_or(self.net.to_string()));
        let when =
            if self.join.is_given() || folder.is_running() { "" } else { " once the run goes on" };
        let queued = block_on(with_admin(&self.join, folder, async |link| {
            let net = upload(&link, &bytes).await?;
            call!(
                link,
                submit_net,
                SubmitNetRequest { run: String::new(), net, name: name.clone() }
            )
        }))?;
        let generation = queued.generation;
        self.output.print(
            json!({ "run": queued.run, "generation": generation }),
            format!("{name} meets the gates as generation {generation}{when}. `pawl status` shows the verdict."),
        )
    }
}
