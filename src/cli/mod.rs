//! The commands of `pawl`.

mod completions;
mod examples;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::flags::Common;
use crate::{admin, cluster, commands, data, queue, uci, worker};

/// Pawl trains a game engine by self-play. With no command, it does what `pawl run` does.
#[derive(Parser)]
#[command(name = "pawl", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    run: cluster::Run,
}

#[derive(Subcommand)]
enum Command {
    /// Train on this machine: a coordinator, a trainer, a worker and the dashboard
    Run(cluster::Run),
    /// Show a run, whether or not it is running
    Status(commands::Status),
    /// Print every setting, with its default and its meaning
    Config(commands::Config),
    /// Steer a run, and decide who may join it
    Admin(admin::Admin),
    /// Copy the data folder, also during a run
    Backup(admin::Backup),
    /// Check every stored file against its hash
    Check(admin::Check),
    /// Play a match between two players
    Match(Box<commands::Match>),
    /// Queue SPRTs, tunes and gauntlets for the workers, and follow them
    Test(queue::Test),
    /// Rate the champion against rated engines or Stockfish, on a clock
    Measure(commands::Measure),
    /// Add games or positions from files to a run, or start one with them
    Import(data::Import),
    /// Write a run's games, positions, nets or history to a file
    Export(data::Export),
    /// Have any player make training data, on this machine or on the cluster
    Datagen(Box<data::Datagen>),
    /// Fit a net to files, without a run
    Train(data::Train),
    /// Send a net from elsewhere through a run's gates
    Submit(data::Submit),
    /// Play, analyse and host games in a browser, without training
    Club(cluster::Club),
    /// Play a game in the terminal
    Play(commands::Play),
    /// Be a bot on Lichess
    Lichess(commands::Lichess),
    /// Be a UCI engine
    Uci(uci::Uci),
    /// Prove a mate in chess or shogi, or that there is none
    Solve(commands::Solve),
    /// Be a USI engine that solves tsume shogi
    Usi(crate::usi::Usi),
    /// Keep a run, and hand out its jobs
    Coordinator(cluster::Coordinator),
    /// Play games for a coordinator
    Worker(worker::Worker),
    /// Train candidates for a coordinator
    Trainer(cluster::Trainer),
    /// Serve a coordinator's dashboard
    Dashboard(cluster::Dashboard),
    /// Succeed if the coordinator answers
    Health(admin::Health),
    /// Give a position's static evaluation
    Eval(commands::Eval),
    /// Give the Elo and the SPRT's state for a match's result
    Stats(commands::Stats),
    /// Measure the speed of the search, self-play, training or a coordinator
    Bench(commands::Bench),
    /// Count the move sequences of a given length
    Perft(commands::Perft),
    /// Print a script that lets a shell complete commands and flags
    Completions(completions::Completions),
}

impl Cli {
    fn parser() -> clap::Command {
        examples::with_examples(Self::command(), "pawl")
    }

    /// Before a command only the global flags may stand. Any other flag there is one of `pawl run`'s, which
    /// the command would never see.
    pub(crate) fn read() -> Self {
        let mut parser = Self::parser();
        let matches = parser.get_matches_mut();
        let is_given = |flag: &&clap::Arg| {
            let source = || matches.value_source(flag.get_id().as_str());
            let is_parsed = matches.ids().any(|id| id == flag.get_id());
            !flag.is_global_set() && is_parsed && source() == Some(ValueSource::CommandLine)
        };
        let misplaced = parser.get_arguments().find(is_given).and_then(clap::Arg::get_long);
        if let Some((flag, command)) = misplaced.zip(matches.subcommand_name()) {
            let message = format!("--{flag} must come after `{command}`, if that command takes it");
            parser.error(ErrorKind::ArgumentConflict, message).exit();
        }
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub(crate) fn execute(self) -> anyhow::Result<()> {
        let folder = self.common.begin();
        match self.command.unwrap_or(Command::Run(self.run)) {
            Command::Run(run) => run.execute(&folder),
            Command::Status(status) => status.execute(&folder),
            Command::Config(config) => config.execute(),
            Command::Admin(admin) => admin.execute(&folder),
            Command::Backup(backup) => backup.execute(&folder),
            Command::Check(check) => check.execute(&folder),
            Command::Health(health) => health.execute(&folder),
            Command::Match(test) => test.execute(&folder),
            Command::Test(test) => test.execute(&folder),
            Command::Measure(measure) => measure.execute(&folder),
            Command::Import(import) => import.execute(&folder),
            Command::Export(export) => export.execute(&folder),
            Command::Datagen(datagen) => datagen.execute(&folder),
            Command::Train(train) => train.execute(&folder),
            Command::Submit(submit) => submit.execute(&folder),
            Command::Club(club) => club.execute(&folder),
            Command::Lichess(lichess) => lichess.execute(&folder),
            Command::Play(play) => play.execute(&folder),
            Command::Uci(uci) => uci.execute(&folder),
            Command::Coordinator(coordinator) => coordinator.execute(&folder),
            Command::Worker(worker) => worker.execute(&folder),
            Command::Trainer(trainer) => trainer.execute(&folder),
            Command::Dashboard(dashboard) => dashboard.execute(&folder),
            Command::Eval(eval) => eval.execute(&folder),
            Command::Stats(stats) => stats.execute(),
            Command::Bench(bench) => bench.execute(&folder),
            Command::Solve(solve) => solve.execute(),
            Command::Usi(usi) => usi.execute(),
            Command::Perft(perft) => perft.execute(),
            Command::Completions(completions) => completions.execute(Self::parser()),
        }
    }
}
