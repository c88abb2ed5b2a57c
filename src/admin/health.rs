//! `pawl health`, for the health checks of containers.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use pawl_proto::{DataFolder, Role};
use serde_json::json;

use crate::flags::Output;
use crate::member::Member;
use crate::runtime::block_on;

const MAX_SILENCE: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub(crate) struct Health {
    #[command(flatten)]
    member: Member,
    #[command(flatten)]
    output: Output,
}

impl Health {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        match &self.member.heartbeat {
            Some(path) => check_heartbeat(path)?,
            None => block_on(async {
                let link = self.member.join.access(folder, Role::Worker)?.link().await?;
                Ok(link.check_health().await?)
            })?,
        }
        self.output.print(json!({ "healthy": true }), "healthy")
    }
}

fn check_heartbeat(path: &Path) -> anyhow::Result<()> {
    let touched = path.metadata().and_then(|file| file.modified());
    let touched =
        touched.with_context(|| format!("there is no heartbeat in {}", path.display()))?;
    let silence = touched.elapsed().unwrap_or_default();
    ensure!(silence < MAX_SILENCE, "the coordinator last answered {} s ago", silence.as_secs());
    Ok(())
}
