//! `pawl train`.

mod compare;
mod variants;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, bail};
use pawl_arena::{AnyNet, PlayerName};
use pawl_console::{Progress, phrases::losses};
use pawl_data::{NetFormat, Players, TrainingFiles, UsageError, inner_extension};
use pawl_games::{Entry, GameKind};
use pawl_numbers::{read_count, thousands};
use pawl_proto::DataFolder;
use pawl_proto::v1::{TrainingProgress, TrainingReport};
use pawl_settings::{Chosen, shape_of};
use pawl_trainer::{Corpus, Solo};
use serde_json::json;
use tracing::{info, warn};

use self::variants::CompareFlags;
use crate::flags::{Device, Output, ReadFlags, Threads};

/// Fewer positions than this leave an NNUE's 99,000 weights mostly to chance.
const FEW_FOR_AN_NNUE: u64 = 5_000_000;

#[derive(clap::Args)]
pub(crate) struct Train {
    /// Any files that `pawl import` reads
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where the net is written, after each epoch; with --compare the best one, and each as NAME-1, NAME-2 and so on
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// [default: bullet for .bin, toml for .toml, or else pawl]
    #[arg(long)]
    format: Option<NetFormat>,
    /// What is trained [default: mcts for Janggi, texel for a .toml, or else nnue]
    #[arg(long, value_parser = ["nnue", "texel", "mcts"])]
    learner: Option<String>,
    /// The net to go on from, or for a new NNUE to imitate first, such as classical [default: none]
    #[arg(long, alias = "net", value_name = "PLAYER")]
    start: Option<PlayerName>,
    /// Passes over the files
    #[arg(long, value_name = "N", default_value_t = 10)]
    epochs: u32,
    /// For Janggi: fit the training into this time, such as 30m, even if it then has fewer epochs
    #[arg(long = "for", value_name = "TIME", value_parser = humantime::parse_duration)]
    duration: Option<Duration>,
    /// The chess positions to hold in memory; more are read again for each epoch [default: 4m, or 1m for texel]
    #[arg(long, value_name = "N", value_parser = positions)]
    window: Option<usize>,
    /// Fixes the order of training [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// One of the learner's settings, such as nnue.width=256; `pawl config` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The game that the files are of [default: the first one's]
    #[arg(long)]
    game: Option<GameKind>,
    #[command(flatten)]
    comparison: CompareFlags,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    print: Output,
    #[command(flatten)]
    reading: ReadFlags,
}

/// What all the trainings of one command have in common.
struct Task<'t> {
    game: GameKind,
    /// The learner.
    kind: &'t str,
    format: NetFormat,
    start: Option<AnyNet>,
}

impl Train {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        TrainingFiles::check(&self.files, &self.output)?;
        let task = self.task(folder)?;
        match &self.comparison.compare {
            Some(variants) => self.compare(&task, variants),
            None => self.train_one(&task),
        }
    }

    fn task(&self, folder: &DataFolder) -> anyhow::Result<Task<'_>> {
        let game = self
            .game
            .map_or_else(|| TrainingFiles::game_of(&self.files[0], &self.reading.options()), Ok)?;
        let kind = self.learner.as_deref().unwrap_or(match game {
            GameKind::Janggi => "mcts",
            GameKind::Chess if inner_extension(&self.output) == "toml" => "texel",
            GameKind::Chess => "nnue",
        });
        let format = NetFormat::choose(self.format, &self.output, kind)?;
        if self.duration.is_some() && game == GameKind::Chess {
            bail!(UsageError("--for is for Janggi; in chess, choose --epochs".into()));
        }
        let start = self.start.as_ref().map(|player| {
            let net = folder.net(player)?.of_game(game);
            anyhow::Ok(net.map_err(|why| UsageError(format!("cannot start from {player}: {why}")))?)
        });
        Ok(Task { game, kind, format, start: start.transpose()? })
    }

    /// Writes the net to `output` after each epoch, and gives the last.
    fn train(
        &self,
        task: &Task,
        solo: Solo,
        output: &Path,
    ) -> anyhow::Result<(TrainingReport, AnyNet)> {
        let files = Files(TrainingFiles::new(
            &self.files,
            task.game,
            self.reading.options(),
            Progress::callback(),
        ));
        let mut show = Progress::callback();
        let mut logged = 0;
        let mut newest = None;
        let watch = |progress: &TrainingProgress, net: Option<Vec<u8>>| {
            let done = progress.step_done;
            let total = progress.step_total;
            let text = format!("{}: {} of {}", progress.step, thousands(done), thousands(total));
            show(done as f64 / total.max(1) as f64, text);
            if let Some(bytes) = net {
                let net = newest.insert(AnyNet::from_bytes(&bytes)?);
                task.format.save(net, output).map_err(|error| format!("{error:#}"))?;
            }
            for epoch in &progress.epochs[logged..] {
                logged += 1;
                info!("Epoch {logged}: {}", losses(epoch));
            }
            Ok(())
        };
        let report = solo.train(&files, watch).map_err(|error| anyhow!("{error}"))?;
        Ok((report, newest.ok_or(anyhow!("training gave no net"))?))
    }

    fn train_one(&self, task: &Task) -> anyhow::Result<()> {
        let Task { game, kind, .. } = *task;
        let solo = self.solo(task, &[])?;
        info!("Training {kind} with seed {}", solo.seed);
        let (report, _) = self.train(task, solo, &self.output)?;
        if kind == "nnue" && self.start.is_none() && report.train_positions < FEW_FOR_AN_NNUE {
            warn!(
                "These are few positions for an NNUE. With --start classical it first learns the basics from those weights"
            );
        }
        let last = report.epochs.last().copied().unwrap_or_default();
        let path = self.output.display();
        let [trained, held_out] = [report.train_positions, report.holdout_positions].map(thousands);
        let rival = PlayerName::builtin_for(game);
        self.print.print(
            json!({
                "kind": kind,
                "train_positions": report.train_positions,
                "holdout_positions": report.holdout_positions,
                "train_loss": last.train_loss,
                "holdout_loss": last.holdout_loss,
                "accuracy": last.accuracy,
                "epochs": report.epochs,
            }),
            format!(
                "Wrote {path}, from {trained} positions with {held_out} held out: {}.\n\
                 Losses do not rank players; `pawl match {path} {rival}` does.",
                losses(&last)
            ),
        )
    }

    /// Prepares one training. The settings in `last` override all others.
    fn solo(&self, task: &Task, last: &[String]) -> anyhow::Result<Solo> {
        let Task { game, kind, ref start, .. } = *task;
        let window = self.window.unwrap_or(if kind == "texel" { 1_000_000 } else { 4_000_000 });
        let own = [("game", game.to_string()), ("learner", kind.to_owned())];
        let changes: Vec<_> = (own.into_iter().chain(start.iter().flat_map(shape_of)))
            .chain(self.seed.map(|seed| ("seed", seed.to_string())))
            .map(|(key, value)| format!("{key}={value}"))
            .chain([format!("{kind}.epochs={}", self.epochs)])
            .chain(self.set.iter().chain(last).cloned())
            .collect();
        let settings = Chosen::of_pairs(&changes)?.over(None)?;
        let mut solo = settings.training_on_files(kind, self.duration)?;
        solo.start = start.as_ref().map(AnyNet::to_bytes);
        solo.window = window;
        solo.threads = self.threads.count();
        solo.device = self.device.device;
        Ok(solo)
    }
}

/// The files, as the trainer reads them.
struct Files<'p>(TrainingFiles<'p>);

impl Corpus for Files<'_> {
    fn read(
        &self,
        take: &mut dyn FnMut(Entry) -> bool,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        Ok(self.0.read(take).map_err(|error| format!("{error:#}"))?)
    }
}

fn positions(text: &str) -> Result<usize, &'static str> {
    let count = read_count(text).filter(|count| (1000..=1_000_000_000).contains(count));
    let count = count.ok_or("expected from 1,000 to a billion positions, such as 4m")?;
    Ok(count as usize)
}
