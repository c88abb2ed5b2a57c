//! `pawl train`.

use std::collections::VecDeque;
use std::error::Error;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{anyhow, bail};
use pawl_alphabeta::{Net, NetKind};
use pawl_games::{Entry, GameKind};
use pawl_proto::v1::{Epoch, TrainingProgress};
use pawl_proto::{DataFolder, thousands};
use pawl_trainer::{Corpus, Solo};
use serde_json::json;
use tracing::{info, warn};

use super::export::net::FormatFlag;
use super::sink::{STDOUT, Sink, inner_extension};
use super::source::{Meter, Skips, Source};
use crate::commands::Output;
use crate::exit::WrongCall;
use crate::flags::{Device, Threads};
use crate::player::Player;
use crate::settings::{Chosen, positions};
use crate::terminal::bars::Progress;

/// This many files are read in turns, so that a window mixes them.
const FILES_AT_ONCE: usize = 16;
const POSITIONS_IN_A_TURN: usize = 4096;
/// Fewer positions than this leave an NNUE's 99,000 weights mostly to chance.
const FEW_FOR_AN_NNUE: u64 = 5_000_000;

#[derive(clap::Args)]
pub(crate) struct Train {
    /// Any files that `pawl import` reads
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where the net is written, after each epoch
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    format: FormatFlag,
    /// What is trained [default: texel for a .toml, or else nnue]
    #[arg(long, value_parser = ["nnue", "texel"])]
    learner: Option<String>,
    /// The net to go on from, or for a new NNUE to imitate first, such as classical [default: none]
    #[arg(long, alias = "net", value_name = "PLAYER")]
    start: Option<Player>,
    /// Passes over the files
    #[arg(long, value_name = "N", default_value_t = 10)]
    epochs: u32,
    /// The positions to hold in memory; more are read again for each epoch [default: 4m, or 1m for texel]
    #[arg(long, value_name = "N", value_parser = positions)]
    window: Option<usize>,
    /// Fixes the order of training [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// One of the learner's settings, such as nnue.width=256; docs/settings.md lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The game that the files are of
    #[arg(long, default_value = "chess")]
    game: GameKind,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    print: Output,
}

struct Files<'p> {
    paths: &'p [PathBuf],
    has_been_read: AtomicBool,
}

impl Train {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let GameKind::Chess = self.game;
        let is_texel = self
            .learner
            .as_ref()
            .map_or(inner_extension(&self.output) == "toml", |name| name == "texel");
        let kind = if is_texel { NetKind::Texel } else { NetKind::Nnue };
        let (format, solo) = (self.format.choose(&self.output, kind)?, self.solo(kind, folder)?);
        self.check_files()?;
        info!("Training {kind} with seed {}", solo.seed);

        let (files, is_blank) =
            (Files { paths: &self.files, has_been_read: false.into() }, solo.start.is_blank());
        let (mut bar, mut told) = (None, 0);
        let watch = |progress: &TrainingProgress, net: Option<Net>| {
            let (done, total) = (progress.step_done, progress.step_total);
            let text = format!("{}: {} of {}", progress.step, thousands(done), thousands(total));
            bar.get_or_insert_with(|| Progress::new(""))
                .show(done as f64 / total.max(1) as f64, text);
            net.map_or(Ok(()), |net| format.save(&net, &self.output))
                .map_err(|error| format!("{error:#}"))?;
            for epoch in &progress.epochs[told..] {
                told += 1;
                info!("Epoch {told}: {}", losses(epoch));
            }
            Ok(())
        };
        let report = solo.train(&files, watch).map_err(|error| anyhow!("{error}"))?;
        drop(bar);

        if kind == NetKind::Nnue && is_blank && report.train_positions < FEW_FOR_AN_NNUE {
            warn!(
                "These are few positions for an NNUE. With --start classical it first learns the basics from those weights"
            );
        }
        let (last, path) =
            (report.epochs.last().copied().unwrap_or_default(), self.output.display());
        let [trained, held_out] = [report.train_positions, report.holdout_positions].map(thousands);
        self.print.print(
            json!({
                "kind": kind.to_string(),
                "train_positions": report.train_positions,
                "holdout_positions": report.holdout_positions,
                "train_loss": last.train_loss,
                "holdout_loss": last.holdout_loss,
                "epochs": report.epochs,
            }),
            format!(
                "Wrote {path}, from {trained} positions with {held_out} held out: {}.\n\
                 Losses do not rank players; `pawl match {path} builtin` does.",
                losses(&last)
            ),
        )
    }

    fn solo(&self, kind: NetKind, folder: &DataFolder) -> anyhow::Result<Solo> {
        let window =
            self.window.unwrap_or(if kind == NetKind::Texel { 1_000_000 } else { 4_000_000 });
        let own = [format!("learner={kind}"), format!("{kind}.epochs={}", self.epochs)];
        let start = self.start.as_ref().map_or(Ok(Net::zero()), |player| player.net(folder))?;
        let changes: Vec<_> = own
            .into_iter()
            .chain(start.width().map(|width| format!("nnue.width={width}")))
            .chain(self.seed.map(|seed| format!("seed={seed}")))
            .chain(self.set.clone())
            .collect();
        let mut settings = Chosen::of_pairs(&changes).map_err(WrongCall)?.over(None)?;
        settings.texel.window = usize::MAX;
        let learner = settings.learners().pop().filter(|learner| learner.name == kind.to_string());
        let learner = learner.ok_or(WrongCall("choose the learner with --learner".into()))?;
        Ok(Solo {
            learner: learner.name,
            recipe: learner.recipe,
            start,
            seed: settings.seed,
            window,
            threads: self.threads.count(),
            device: self.device.device,
        })
    }

    /// What would fail after the first epoch fails now.
    fn check_files(&self) -> anyhow::Result<()> {
        Meter::of(&self.files)?;
        let output = self.output.canonicalize().ok();
        if self.output.as_os_str() == STDOUT || self.files.iter().any(|path| !path.is_file()) {
            bail!(WrongCall(
                "training reads and writes its files many times, so it cannot use pipes".into()
            ));
        } else if self.files.iter().any(|path| path.canonicalize().ok() == output) {
            bail!(WrongCall(format!(
                "--output would overwrite the data in {}",
                self.output.display()
            )));
        }
        Sink::create(&self.output).map(drop)
    }
}

impl Corpus for Files<'_> {
    fn read(
        &self,
        take: &mut dyn FnMut(Entry) -> bool,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        Ok(self.read_in_turns(take).map_err(|error| format!("{error:#}"))?)
    }
}

impl Files<'_> {
    fn read_in_turns(&self, take: &mut dyn FnMut(Entry) -> bool) -> anyhow::Result<()> {
        let mut bar = (!self.has_been_read.swap(true, Relaxed)).then(|| Progress::new("reading"));
        let (meter, mut skips) = (Meter::of(self.paths)?, Skips::default());
        let (mut unopened, mut open) = (self.paths.iter(), VecDeque::new());
        loop {
            for path in unopened.by_ref().take(FILES_AT_ONCE - open.len()) {
                open.push_back(Source::open(path, &meter)?);
            }
            let Some(mut source) = open.pop_front() else { break };
            let mut positions = 0;
            while let Some(entry) = source.next(&mut skips)? {
                positions += entry.quiet_positions().max(1);
                if !take(entry) {
                    return Ok(());
                } else if positions >= POSITIONS_IN_A_TURN {
                    open.push_back(source);
                    break;
                }
            }
            bar.iter_mut().for_each(|bar| bar.show(meter.share(), "reading".into()));
        }
        if let Some(list) = skips.list().filter(|_| bar.is_some()) {
            warn!("{list}");
        }
        Ok(())
    }
}

fn losses(epoch: &Epoch) -> String {
    let holdout = epoch.holdout_loss.map_or(String::new(), |loss| format!(", {loss:.5} holdout"));
    format!("loss {:.5} training{holdout}", epoch.train_loss)
}
