//! Exporting the generations as CSV.

use std::path::Path;

use pawl_proto::v1::{Generation, MatchResult};
use pawl_rating::Pentanomial;
use serde::Serialize;

use crate::names::check_name;
use crate::sink::Sink;

/// The fields' names are the titles of the columns.
#[derive(Serialize)]
struct Row<'g> {
    generation: u32,
    kind: &'g str,
    promoted: bool,
    parent: u32,
    elo: Option<f64>,
    elo_margin: Option<f64>,
    seconds: u64,
    games: u64,
    nodes: u64,
    train_positions: Option<u64>,
    holdout_positions: Option<u64>,
    train_loss: Option<f64>,
    holdout_loss: Option<f64>,
    accuracy: Option<f64>,
    selection_pairs: Option<u64>,
    selection_score: Option<f64>,
    verification_pairs: Option<u64>,
    verification_score: Option<f64>,
    verification_elo: Option<f64>,
    verification_margin: Option<f64>,
    net: Option<&'g str>,
    submitted: Option<String>,
    reason: String,
}

/// Writes a line of titles, and a row for each of `generations`.
pub fn write_history(generations: &[Generation], path: &Path) -> anyhow::Result<()> {
    check_name(path, "CSV", &["csv"])?;
    let mut table = csv::Writer::from_writer(Vec::new());
    generations.iter().try_for_each(|generation| table.serialize(Row::of(generation)))?;
    let mut sink = Sink::create(path)?;
    sink.write(if generations.is_empty() { titles()? } else { table.into_inner()? })?;
    sink.finish()
}

/// The writer gives the titles only with a first row, so that row is cut off again.
fn titles() -> anyhow::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.serialize(Row::of(&Generation::default()))?;
    let text = table.into_inner()?;
    Ok(text.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default().to_vec())
}

impl<'g> Row<'g> {
    fn of(generation: &'g Generation) -> Self {
        let pairs = |result: &MatchResult| Pentanomial(result.counts()).pairs();
        let score = |result: &MatchResult| Pentanomial(result.counts()).score();
        let training = generation.training.as_ref();
        let selection = generation.selection.as_ref();
        let verification = generation.verification.as_ref();
        Self {
            generation: generation.number,
            kind: &generation.kind,
            promoted: generation.promoted,
            parent: generation.parent,
            elo: generation.rating.map(|rating| rating.elo),
            elo_margin: generation.rating.map(|rating| rating.margin),
            seconds: generation.seconds,
            games: generation.games,
            nodes: generation.nodes,
            train_positions: training.map(|report| report.train_positions),
            holdout_positions: training.map(|report| report.holdout_positions),
            train_loss: generation.train_loss,
            holdout_loss: generation.holdout_loss,
            accuracy: generation.accuracy,
            selection_pairs: selection.map(pairs),
            selection_score: selection.map(score),
            verification_pairs: verification.map(pairs),
            verification_score: verification.map(score),
            verification_elo: verification.map(|result| result.elo),
            verification_margin: verification.map(|result| result.margin),
            net: generation.id.as_deref(),
            submitted: generation.submitted.as_deref().map(as_text),
            reason: as_text(&generation.reason),
        }
    }
}

/// A spreadsheet would take a cell that starts with one of these signs for a formula.
fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
