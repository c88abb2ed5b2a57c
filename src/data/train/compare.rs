//! `pawl train --compare`: one training for each value of a setting, and then matches between the nets.

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use pawl_arena::{AnyNet, TimeControl};
use pawl_games::GameKind;
use pawl_proto::{counted, random_u64, thousands};
use pawl_rating::fit_ratings;
use serde::Serialize;
use tracing::info;

use super::{Task, Train};
use crate::commands::RoundRobin;
use crate::data::sink::numbered;
use crate::exit::WrongCall;
use crate::terminal::{phrases, table};

/// The matches grow with the square of the variants.
const MAX_VARIANTS: usize = 16;
const START: &str = "start";

#[derive(clap::Args)]
pub(super) struct CompareFlags {
    /// Train a net for each value of a setting, play them off at equal cost, and print their Elo
    #[arg(long, value_name = "KEY=A,B,…", value_parser = Variants::read)]
    pub(super) compare: Option<Variants>,
    /// For --compare: the openings of each match, played with both colours
    #[arg(long, requires = "compare", value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pairs: u32,
    /// For --compare: nodes a move for the plain net; a costlier one gets fewer [default: 1000, or 200 in Janggi]
    #[arg(long, requires = "compare", value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000_000))]
    nodes: Option<u64>,
    /// For --compare: play on a clock, in seconds, such as 1+0.01
    #[arg(long, requires = "compare", value_name = "TIME", conflicts_with = "nodes")]
    tc: Option<TimeControl>,
}

/// Each as `KEY=VALUE`.
#[derive(Clone)]
pub(super) struct Variants(Vec<String>);

impl Variants {
    fn read(text: &str) -> Result<Self, String> {
        let expected =
            || "expected a setting and its values, such as nnue.width=128,256".to_owned();
        let (key, values) = text.split_once('=').ok_or_else(expected)?;
        let values = values.split(',').map(str::trim).filter(|value| !value.is_empty());
        let variants: Vec<_> = values.map(|value| format!("{}={value}", key.trim())).collect();
        match variants.len() {
            0 | 1 => Err(expected()),
            2..=MAX_VARIANTS => Ok(Self(variants)),
            count => Err(format!("it takes up to {MAX_VARIANTS} values, not {count}")),
        }
    }
}

#[derive(Serialize)]
struct Comparison {
    /// The start, if there is one, and then the variants. The first has an Elo of 0.
    variants: Vec<Row>,
    matches: Vec<Played>,
    /// The variant with the highest Elo, which is also written to `output`.
    best: String,
    output: PathBuf,
    pairs: u32,
    time_control: Option<String>,
}

#[derive(Serialize, Default)]
struct Row {
    name: String,
    elo: f64,
    margin: f64,
    /// Absent on a clock.
    nodes: Option<u64>,
    file: Option<PathBuf>,
    train_seconds: Option<f64>,
    holdout_loss: Option<f64>,
}

#[derive(Serialize)]
struct Played {
    first: String,
    second: String,
    pentanomial: [u32; 5],
}

impl Train {
    pub(super) fn compare(&self, task: &Task, Variants(variants): &Variants) -> anyhow::Result<()> {
        let seed = self.seed.unwrap_or_else(|| random_u64() >> 32);
        let files: Vec<_> = (1..=variants.len()).map(|n| numbered(&self.output, n)).collect();
        // A mistake in the last variant must not wait for the others' trainings.
        let mut solos = Vec::new();
        for (variant, file) in variants.iter().zip(&files) {
            self.check_output(file)?;
            solos.push(self.solo(task, &[format!("seed={seed}"), variant.clone()])?);
        }
        ensure!(
            solos.iter().any(|solo| (&solo.recipe, solo.seed) != (&solos[0].recipe, solos[0].seed)),
            WrongCall(format!(
                "the values of --compare make no difference to training {}",
                task.kind
            ))
        );

        let mut players: Vec<(String, AnyNet)> = Vec::new();
        let mut rows = Vec::new();
        if let Some(start) = &task.start {
            players.push((START.into(), start.clone()));
            rows.push(Row { name: START.into(), ..Row::default() });
        }
        for ((variant, file), solo) in variants.iter().zip(files).zip(solos) {
            info!("Training {variant} with seed {}", solo.seed);
            let began = Instant::now();
            let (report, net) = self.train(task, solo, &file)?;
            players.push((variant.clone(), net));
            rows.push(Row {
                name: variant.clone(),
                file: Some(file),
                train_seconds: Some(began.elapsed().as_secs_f64()),
                holdout_loss: report.epochs.last().and_then(|epoch| epoch.holdout_loss),
                ..Row::default()
            });
        }

        let CompareFlags { pairs, nodes, tc, .. } = self.comparison;
        let nodes = nodes.unwrap_or(if task.game == GameKind::Chess { 1000 } else { 200 });
        let threads = self.threads.count();
        let round_robin = RoundRobin { game: task.game, pairs, nodes, clock: tc, seed, threads };
        let encounters = round_robin.play(&players)?;
        let ratings = fit_ratings(players.len(), &encounters);
        for ((row, rating), (_, net)) in rows.iter_mut().zip(ratings).zip(&players) {
            row.elo = rating.map_or(0.0, |rating| rating.elo);
            row.margin = rating.map_or(0.0, |rating| rating.margin);
            row.nodes = tc.is_none().then(|| round_robin.nodes_for(net));
        }

        let trained = rows.iter().zip(&players).filter(|(row, _)| row.file.is_some());
        let (_, (best, net)) =
            trained.max_by(|a, b| a.0.elo.total_cmp(&b.0.elo)).expect("there are variants");
        task.format.save(net, &self.output)?;
        let played = encounters.iter().map(|encounter| Played {
            first: players[encounter.first].0.clone(),
            second: players[encounter.second].0.clone(),
            pentanomial: encounter.result.0,
        });
        let comparison = Comparison {
            matches: played.collect(),
            variants: rows,
            best: best.clone(),
            output: self.output.clone(),
            pairs,
            time_control: tc.map(|tc| tc.to_string()),
        };
        self.print.print(&comparison, &comparison)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = |(index, row): (usize, &Row)| {
            [
                Some(row.name.clone()),
                Some(if index == 0 { "0".into() } else { phrases::elo(row.elo, row.margin) }),
                row.nodes.map(thousands).or(self.time_control.clone()),
                row.train_seconds.map(|seconds| format!("{seconds:.0} s")),
                row.holdout_loss.map(|loss| format!("{loss:.5}")),
                row.file.as_ref().map(|file| file.display().to_string()),
            ]
            .map(|cell| cell.unwrap_or("-".into()))
        };
        let limit = if self.time_control.is_some() { "clock" } else { "nodes" };
        let titles = ["variant", "Elo", limit, "training", "holdout loss", "file"];
        f.write_str(&table(titles, self.variants.iter().enumerate().map(cells)))?;
        writeln!(
            f,
            "\nElo is over the first row, with its 95% margin, from {} between each two.",
            counted(self.pairs.into(), "pair")
        )?;
        writeln!(
            f,
            "The variant with the highest, {}, is also in {}.",
            self.best,
            self.output.display()
        )
    }
}
