//! `pawl submit`.

use pawl_admin::{call, upload};
use pawl_arena::PlayerName;
use pawl_data::Players;
use pawl_proto::v1::{RunRef, SubmitNetRequest};
use pawl_proto::{DataFolder, Role};
use serde_json::json;

use crate::flags::Output;
use crate::member::Join;
use crate::runtime::block_on;

#[derive(clap::Args)]
pub(crate) struct Submit {
    /// A net in Pawl's format or bullet's layout, classical weights in TOML, or builtin, builtin-large, classical or gen:N; with an outside trainer, a file that the engine reads
    #[arg(value_name = "NET")]
    net: PlayerName,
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
        let name = self.name.unwrap_or(self.net.to_string());
        let access = self.join.access(folder, Role::Admin)?;
        let when = if access.is_running() { "" } else { " once the run goes on" };
        let queued = block_on(access.with_run(async |link| {
            let is_for_outside = call!(link, get_status, RunRef::default())?.trainer.is_some();
            let net = upload(&link, &folder.net_file(&self.net, is_for_outside)?).await?;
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
