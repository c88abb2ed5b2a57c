//! The commands that steer a run and look after its folder.

pub(crate) mod access;
mod backup;
mod health;
mod orders;
mod tokens;

pub(crate) use access::{call, upload, with_admin, with_admin_of_any_run};
pub(crate) use backup::{Backup, Check, with_snapshot};
pub(crate) use health::Health;
use pawl_proto::DataFolder;
use pawl_proto::v1::{AddMeasurementRequest, Measurement};
use serde_json::Value;

use crate::commands::Output;
use crate::member::Join;
use crate::runtime::block_on;

#[derive(clap::Args)]
pub(crate) struct Admin {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Order(orders::Order),
    #[command(flatten)]
    Token(tokens::TokenOrder),
}

/// What a command prints: as JSON, and for people.
type Answer = (Value, String);

impl Admin {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let (json, text) =
            block_on(access::with_admin(&self.join, folder, async |link| match self.command {
                Command::Order(order) => order.give(&link, folder).await,
                Command::Token(order) => order.give(&link).await,
            }))?;
        self.output.print(json, text)
    }
}

/// Keeps a rating with `run`, whose Elo curve then shows it.
pub(crate) fn record_measurement(
    folder: &DataFolder,
    run: String,
    measurement: Measurement,
) -> anyhow::Result<()> {
    let request = AddMeasurementRequest { run, measurement: Some(measurement) };
    block_on(access::with_admin(&Join::default(), folder, async |link| {
        access::call!(link, add_measurement, request).map(drop)
    }))
}
