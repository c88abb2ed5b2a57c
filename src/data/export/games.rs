//! Exporting a run's games.

use std::collections::HashMap;

use anyhow::bail;
use pawl_games::files::{PgnHeader, write_gib, write_pgn, write_viri};
use pawl_games::{GameKind, Record};
use pawl_proto::DataFolder;
use pawl_proto::v1::{Batch, GamesKind, Status, StoredBatch};

use super::archive::Extract;
use super::{Destination, Written};
use crate::admin::with_snapshot;
use crate::data::sink::inner_extension;
use crate::exit::WrongCall;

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
        let (names, mut export) = (names(&status), Extract::to(&self.to)?);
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
