//! The commands that steer a run and look after its folder.

mod backup;
mod health;
mod steering;
mod tokens;

pub(crate) use backup::{Backup, Check};
pub(crate) use health::Health;
use pawl_proto::{DataFolder, Role};

use crate::flags::Output;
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
    Steering(steering::Steering),
    #[command(flatten)]
    Token(tokens::TokenCommand),
}

impl Admin {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let access = self.join.access(folder, Role::Admin)?;
        let (json, text) = block_on(access.with_run(async |link| match self.command {
            Command::Steering(command) => command.send(&link, folder).await,
            Command::Token(command) => command.send(&link).await,
        }))?;
        self.output.print(json, text)
    }
}
