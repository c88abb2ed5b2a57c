//! Exporting the generations as CSV.

use pawl_proto::v1::{Generation, MatchResult};
use pawl_proto::{DataFolder, counted};
use serde::Serialize;
use serde_json::json;

use super::{Destination, Written};
use crate::data::sink::Sink;
use crate::terminal::phrases;

const COLUMNS: [&str; 23] = [
    "generation",
    "kind",
    "promoted",
    "parent",
    "elo",
    "elo_margin",
    "seconds",
    "games",
    "nodes",
    "train_positions",
    "holdout_positions",
    "train_loss",
    "holdout_loss",
    "accuracy",
    "selection_pairs",
    "selection_score",
    "verification_pairs",
    "verification_score",
    "verification_elo",
    "verification_margin",
    "net",
    "submitted",
    "reason",
];

#[derive(clap::Args)]
pub(super) struct History {
    #[command(flatten)]
    pub(super) to: Destination,
}

impl History {
    pub(super) fn write(&self, folder: &DataFolder) -> anyhow::Result<Written> {
        let generations = folder.read_status()?.generations;
        let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        table.write_record(COLUMNS)?;
        generations.iter().try_for_each(|generation| table.serialize(row(generation)))?;
        let mut sink = Sink::create(&self.to.output)?;
        sink.write(table.into_inner()?)?;
        sink.finish()?;
        let count = counted(generations.len() as u64, "generation");
        Ok((
            json!({ "generations": generations.len() }),
            format!("Wrote {count} to {}.", self.to.output.display()),
        ))
    }
}

/// In the order of [`COLUMNS`].
fn row(generation: &Generation) -> impl Serialize {
    let Generation { number, kind, promoted, parent, rating, training, verification, .. } =
        generation;
    let gate = |result: &Option<MatchResult>| {
        let pairs = result.as_ref().map(phrases::pairs);
        (pairs.map(|pairs| pairs.pairs()), pairs.map(|pairs| pairs.score()))
    };
    (
        (
            number,
            kind,
            promoted,
            parent,
            rating.map(|rating| rating.elo),
            rating.map(|rating| rating.margin),
        ),
        (generation.seconds, generation.games, generation.nodes),
        training.as_ref().map(|report| (report.train_positions, report.holdout_positions)).unzip(),
        (
            generation.train_loss,
            generation.holdout_loss,
            generation.accuracy,
            gate(&generation.selection),
            gate(verification),
        ),
        verification.as_ref().map(|result| (result.elo, result.margin)).unzip(),
        (&generation.id, generation.submitted.as_deref().map(as_text), as_text(&generation.reason)),
    )
}

/// A spreadsheet would take a cell that starts so for a formula.
fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
