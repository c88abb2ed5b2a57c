//! `pawl train --compare`: one training for each value of a setting, and then matches between the nets.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::ensure;
use pawl_arena::{AnyNet, Limit, Referee, RoundRobin};
use pawl_console::{Progress, phrases, table};
use pawl_data::{TrainingFiles, UsageError, numbered};
use pawl_numbers::{counted, thousands};
use pawl_rating::fit_ratings;
use pawl_settings::Preset;
use serde::Serialize;
use tracing::info;

use super::variants::{CompareFlags, Variants};
use super::{Task, Train};
use crate::runtime::interruption_flag;

const START: &str = "start";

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
        // The variants share the seed that a single training would have.
        let seed = self.solo(task, &[])?.seed;
        let files: Vec<_> = (1..=variants.len()).map(|n| numbered(&self.output, n)).collect();
        // A mistake in the last variant must not wait for the others' trainings.
        let mut solos = Vec::new();
        for (variant, file) in variants.iter().zip(&files) {
            TrainingFiles::check(&self.files, file)?;
            solos.push(self.solo(task, &[format!("seed={seed}"), variant.clone()])?);
        }
        ensure!(
            solos.iter().any(|solo| (&solo.recipe, solo.seed) != (&solos[0].recipe, solos[0].seed)),
            UsageError(format!(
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
        let nodes = nodes.unwrap_or(Limit::default_nodes(task.game));
        let limits = Preset::Default.settings(task.game)?.policy.games.conditions(nodes);
        let referee = Referee { cutoffs: limits.into(), time_control: tc };
        let threads = self.threads.count();
        let round_robin = RoundRobin { game: task.game, pairs, nodes, referee, seed, threads };
        let names: Vec<_> = players.iter().map(|(name, _)| name).collect();
        let mut bar = Progress::new("playing the first pair");
        let matchups = round_robin.play(&players, interruption_flag(), move |test| {
            let title = format!("{} against {}", names[test.first], names[test.second]);
            let share = test.result.pairs() as f64 / f64::from(pairs);
            bar.show(share, format!("{title}: {}", phrases::score(&test.result)));
        })?;
        ensure!(!interruption_flag().load(Relaxed), "the matches were stopped; the nets are kept");
        let ratings = fit_ratings(players.len(), &matchups);
        for ((row, rating), (_, net)) in rows.iter_mut().zip(ratings).zip(&players) {
            row.elo = rating.map_or(0.0, |rating| rating.elo);
            row.margin = rating.map_or(0.0, |rating| rating.margin);
            row.nodes = tc.is_none().then(|| round_robin.nodes_for(net));
        }

        let trained = rows.iter().zip(&players).filter(|(row, _)| row.file.is_some());
        let (_, (best, net)) =
            trained.max_by(|a, b| a.0.elo.total_cmp(&b.0.elo)).expect("there are variants");
        task.format.save(net, &self.output)?;
        let played = matchups.iter().map(|matchup| Played {
            first: players[matchup.first].0.clone(),
            second: players[matchup.second].0.clone(),
            pentanomial: matchup.result.0,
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
                Some(if index == 0 { "0".into() } else { pawl_numbers::elo(row.elo, row.margin) }),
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
