//! The commands of `pawl`.

use clap::{Parser, Subcommand};

use crate::flags::Data;
use crate::{cluster, commands, worker};

/// Pawl trains a game engine by self-play. With no command, it does what `pawl run` does.
#[derive(Parser)]
#[command(name = "pawl", version, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    run: cluster::Run,
}

#[derive(Subcommand)]
enum Command {
    /// Train on this machine: a coordinator, a trainer, a worker and the dashboard
    Run(cluster::Run),
    /// Show a run, whether or not it is running
    Status(commands::Status),
    /// Play a match between two players
    Match(commands::Match),
    /// Keep a run, and hand out its jobs
    Coordinator(cluster::Coordinator),
    /// Play games for a coordinator
    Worker(worker::Worker),
    /// Train candidates for a coordinator
    Trainer(cluster::Trainer),
    /// Serve a coordinator's dashboard
    Dashboard(cluster::Dashboard),
    /// Give a position's static evaluation
    Eval(commands::Eval),
    /// Give the Elo and the SPRT's state for a match's result
    Stats(commands::Stats),
    /// Measure the engine's speed
    Bench(commands::Bench),
    /// Count the move sequences of a given length
    Perft(commands::Perft),
}

impl Cli {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        let folder = self.data.folder();
        match self.command.unwrap_or(Command::Run(self.run)) {
            Command::Run(run) => run.execute(&folder),
            Command::Status(status) => status.execute(&folder),
            Command::Match(duel) => duel.execute(&folder),
            Command::Coordinator(coordinator) => coordinator.execute(&folder),
            Command::Worker(worker) => worker.execute(&folder),
            Command::Trainer(trainer) => trainer.execute(&folder),
            Command::Dashboard(dashboard) => dashboard.execute(&folder),
            Command::Eval(eval) => eval.execute(&folder),
            Command::Stats(stats) => stats.execute(),
            Command::Bench(bench) => bench.execute(&folder),
            Command::Perft(perft) => perft.execute(),
        }
    }
}
