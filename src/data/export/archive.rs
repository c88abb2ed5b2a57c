//! Exporting games and positions.

use std::collections::HashMap;

use anyhow::{Context, bail};
use pawl_coordinator::Snapshot;
use pawl_games::files::{
    PgnHeader, write_bullet, write_gib, write_pgn, write_position, write_viri,
};
use pawl_games::{Entry, GameKind, Record};
use pawl_proto::v1::{Batch, GamesKind, Status, StoredBatch};
use pawl_proto::{DataFolder, thousands};
use prost::Message;
use serde_json::json;
use tracing::warn;

use super::{Destination, Written};
use crate::admin::with_snapshot;
use crate::data::sink::{Sink, inner_extension};
use crate::exit::WrongCall;
use crate::terminal::bars::Progress;
use crate::terminal::phrases::counted;

#[derive(clap::Args)]
pub(super) struct Games {
    /// [default: gib for Janggi, viri for .vf and .viri, or else pgn]
    #[arg(long)]
    format: Option<GameFormat>,
    #[command(flatten)]
    pub(super) to: Destination,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum GameFormat {
    /// With the scores in comments
    Pgn,
    /// viriformat
    Viri,
    /// Records of Janggi, in CP949
    Gib,
}

#[derive(clap::Args)]
pub(super) struct Positions {
    /// [default: bullet for .bin, .data and .bullet, or else text]
    #[arg(long)]
    format: Option<PositionFormat>,
    /// Which of them
    #[arg(long, default_value = "all")]
    split: Split,
    #[command(flatten)]
    pub(super) to: Destination,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum PositionFormat {
    /// FEN | score | result, both for White
    Text,
    /// bulletformat
    Bullet,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Split {
    /// Those that are trained on
    Train,
    /// Those that never are
    Holdout,
    /// Both
    All,
}

/// A file of games or positions, while it is written.
struct Export {
    sink: Sink,
    written: u64,
    /// Those that the format has no way to hold.
    left_out: u64,
    damaged_batches: u64,
}

impl Games {
    pub(super) fn write(&self, folder: &DataFolder) -> anyhow::Result<Written> {
        let named = match inner_extension(&self.to.output).as_str() {
            "vf" | "viri" => Some(GameFormat::Viri),
            "pgn" => Some(GameFormat::Pgn),
            "gib" => Some(GameFormat::Gib),
            _ => None,
        };
        let status = folder.read_status()?;
        let format = match (status.game.parse()?, self.format.or(named)) {
            (GameKind::Janggi, None | Some(GameFormat::Gib)) => GameFormat::Gib,
            (GameKind::Chess, None) => GameFormat::Pgn,
            (GameKind::Chess, Some(format)) if format != GameFormat::Gib => format,
            (game, _) => bail!(WrongCall(format!("that format cannot hold games of {game}"))),
        };
        let (names, mut export) = (names(&status), Export::to(&self.to)?);
        with_snapshot(folder, &std::env::temp_dir(), |snapshot| {
            let archive = snapshot.archive()?;
            let files: Vec<_> = archive.iter().map(|batch| batch.file.clone()).collect();
            export.each_batch(folder, &files, |export, place, batch| {
                for (number, game) in (1..).zip(&batch.games) {
                    let mut game = Record::try_from(game)?;
                    game.players = game.players.map(|id| names.get(&id).cloned().unwrap_or(id));
                    let header = header(&archive[place], batch, number);
                    export.add(match format {
                        GameFormat::Gib => Some(write_gib(&game, &header.event)?),
                        GameFormat::Viri => write_viri(&game)?,
                        GameFormat::Pgn => Some(write_pgn(&game, &header)?.into_bytes()),
                    })?;
                }
                Ok(())
            })
        })?;
        export.finish(&self.to, "game", "are unfinished or forfeited")
    }
}

impl Positions {
    pub(super) fn write(&self, folder: &DataFolder) -> anyhow::Result<Written> {
        let is_bullet =
            ["bin", "data", "bullet"].contains(&inner_extension(&self.to.output).as_str());
        let format = self.format.unwrap_or(if is_bullet {
            PositionFormat::Bullet
        } else {
            PositionFormat::Text
        });
        let status = folder.read_status()?;
        if status.game.parse::<GameKind>()? != GameKind::Chess {
            bail!(WrongCall("files of positions are for chess; use `pawl export games`".into()));
        }
        let capacity = status.buffer.unwrap_or_default().capacity;
        let is_wanted = |entry: &Entry| {
            self.split == Split::All || entry.is_holdout() == (self.split == Split::Holdout)
        };
        let mut export = Export::to(&self.to)?;
        with_snapshot(folder, &std::env::temp_dir(), |snapshot: &Snapshot| {
            export.each_batch(folder, &snapshot.buffer(capacity)?, |export, _, batch| {
                for entry in batch.entries() {
                    let wanted =
                        Some(entry?).filter(is_wanted).map(Entry::lone_positions).transpose()?;
                    wanted.iter().flatten().try_for_each(|position| match format {
                        PositionFormat::Text => export.add(write_position(position)),
                        PositionFormat::Bullet => export.add(write_bullet(position)),
                    })?;
                }
                Ok(())
            })
        })?;
        export.finish(&self.to, "position", "lack a score or a result")
    }
}

impl Export {
    fn to(destination: &Destination) -> anyhow::Result<Self> {
        Ok(Self {
            sink: Sink::create(&destination.output)?,
            written: 0,
            left_out: 0,
            damaged_batches: 0,
        })
    }

    /// `write` also gets the batch's place among `files`. A damaged one must not hold the rest back.
    fn each_batch(
        &mut self,
        folder: &DataFolder,
        files: &[String],
        mut write: impl FnMut(&mut Self, usize, &Batch) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut bar = Progress::new("exporting");
        for (place, file) in files.iter().enumerate() {
            match folder.read_file(file) {
                Ok(bytes) => write(
                    self,
                    place,
                    &Batch::decode(&*bytes)
                        .with_context(|| format!("batch {file} is unreadable"))?,
                )?,
                Err(damage) => {
                    warn!("{damage}; its games are left out");
                    self.damaged_batches += 1;
                }
            }
            bar.show(
                place as f64 / files.len() as f64,
                format!("exporting: {}", thousands(self.written)),
            );
        }
        Ok(())
    }

    fn add(&mut self, encoded: Option<impl AsRef<[u8]>>) -> anyhow::Result<()> {
        *if encoded.is_some() { &mut self.written } else { &mut self.left_out } += 1;
        encoded.map_or(Ok(()), |bytes| self.sink.write(bytes))
    }

    fn finish(self, to: &Destination, noun: &str, lack: &str) -> anyhow::Result<Written> {
        self.sink.finish()?;
        let mut text = format!("Wrote {} to {}.", counted(self.written, noun), to.output.display());
        if self.left_out > 0 {
            text += &format!(" Left out {} that {lack}.", thousands(self.left_out));
        }
        let json = json!({ format!("{noun}s"): self.written, "left_out": self.left_out, "damaged_batches": self.damaged_batches });
        Ok((json, text))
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

fn header(stored: &StoredBatch, batch: &Batch, game: u32) -> PgnHeader {
    let event = match stored.kind() {
        GamesKind::Import => format!("Imported from {}", batch.source),
        kind => format!("Pawl run {}: {}", batch.run, kind.name()),
    };
    let time_control =
        batch.lineup.clone().map(|lineup| lineup.time_control).filter(|clock| !clock.is_empty());
    PgnHeader {
        event,
        date: "????.??.??".into(),
        round: format!("{}.{game}", stored.number + 1),
        time_control,
    }
}
