//! Going through batches of the archive, and writing a file of what is in them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, ensure};
use pawl_games::files::PgnHeader;
use pawl_games::{Entry, Record};
use pawl_numbers::thousands;
use pawl_proto::DataFolder;
use pawl_proto::v1::{Batch, GamesKind, Status, StoredBatch};
use prost::Message;
use tracing::warn;

use super::test_games::{name_players, time_control};
use crate::output::{DataFile, Written};
use crate::progress::OnProgress;

/// An export of a run's games or positions.
pub struct Export<'e> {
    /// The run's folder.
    pub folder: &'e DataFolder,
    /// Its status.
    pub status: &'e Status,
    /// Where they go. If the export fails or is `interrupted`, no file is left.
    pub file: DataFile,
    /// Once it is raised, the export stops.
    pub interrupted: &'e AtomicBool,
    /// It hears of each batch.
    pub on_progress: OnProgress,
}

/// What an export has met.
pub struct Exported {
    /// What is in the file, and what was left out.
    pub written: Written,
    /// The batches that could not be read.
    pub damaged_batches: u64,
}

impl Export<'_> {
    /// Writes what is in `batches`. A damaged one does not hold the others back.
    pub fn write(mut self, batches: &[StoredBatch]) -> anyhow::Result<Exported> {
        let names = names(self.status);
        let mut damaged_batches = 0;
        let mut report = |share, text| {
            (self.on_progress)(share, text);
            ensure!(!self.interrupted.load(Relaxed), "the export was stopped");
            Ok(())
        };
        for (place, stored) in batches.iter().enumerate() {
            let share = place as f64 / batches.len() as f64;
            report(share, format!("exporting: {}", thousands(self.file.taken())))?;
            match self.folder.read_file(&stored.file) {
                Ok(bytes) => add_batch(&mut self.file, stored, &bytes, &names)
                    .with_context(|| format!("cannot export batch {}", stored.file))?,
                Err(damage) => {
                    warn!("{damage}; its games are left out");
                    damaged_batches += 1;
                }
            }
        }
        let written = self.file.finish(|share| report(share, "shuffling".into()))?;
        Ok(Exported { written, damaged_batches })
    }
}

fn add_batch(
    file: &mut DataFile,
    stored: &StoredBatch,
    bytes: &[u8],
    names: &HashMap<String, String>,
) -> anyhow::Result<()> {
    let batch = Batch::decode(bytes)?;
    for (place, entry) in batch.entries().enumerate() {
        let mut entry = entry?;
        if let Entry::Game(game) = &mut entry {
            name_nets(stored, &batch, place, names, game);
        }
        file.add(&entry, || header(stored, &batch, place + 1))?;
    }
    Ok(())
}

/// A net of the run goes by its generation, after the outside engine that played it, if one did.
fn name_nets(
    stored: &StoredBatch,
    batch: &Batch,
    place: usize,
    names: &HashMap<String, String>,
    game: &mut Record,
) {
    if stored.kind() == GamesKind::Exhibition && batch.test.is_some() {
        return name_players(batch, place, game);
    }
    let mut engines = batch.engines();
    if stored.kind() != GamesKind::SelfPlay {
        engines.rotate_left(place % 2);
    }
    for (player, engine) in game.players.iter_mut().zip(engines) {
        if let Some(generation) = names.get(player) {
            *player = engine.map_or(generation.clone(), |engine| format!("{engine} {generation}"));
        }
    }
}

/// Each net's PLAYER, by its id.
fn names(status: &Status) -> HashMap<String, String> {
    let later = status
        .generations
        .iter()
        .rev()
        .filter_map(|generation| Some((generation.id.clone()?, generation.number)));
    let all = later.chain(status.start.clone().map(|start| (start.id, 0)));
    all.map(|(id, number)| (id, format!("gen:{number}"))).collect()
}

fn header(stored: &StoredBatch, batch: &Batch, game: usize) -> PgnHeader {
    let event = match stored.kind() {
        GamesKind::Import => format!("Imported from {}", batch.source),
        kind => format!("Pawl run {}: {}", batch.run, kind.name()),
    };
    PgnHeader {
        event,
        date: "????.??.??".into(),
        round: format!("{}.{game}", stored.number + 1),
        time_control: time_control(batch),
    }
}
