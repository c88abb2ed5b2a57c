//! Exporting a run's games.

use std::collections::HashMap;
use std::path::Path;

use pawl_games::files::{PgnHeader, write_gib, write_pgn, write_viri};
use pawl_games::{GameKind, Record};
use pawl_proto::v1::{Batch, GamesKind, Status, StoredBatch};

use super::archive::{Export, Exported};
use super::test_games::{name_players, time_control};
use crate::sink::inner_extension;
use crate::usage::UsageError;

/// A format of files of games.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum GameFormat {
    /// With the scores in comments
    Pgn,
    /// viriformat
    Viri,
    /// Records of Janggi, in CP949
    Gib,
}

impl GameFormat {
    /// The `given` format, or else the one for the extension of `path`, if it can hold `game`.
    pub fn choose(given: Option<Self>, path: &Path, game: GameKind) -> Result<Self, UsageError> {
        let named = match inner_extension(path).as_str() {
            "vf" | "viri" => Some(Self::Viri),
            "pgn" => Some(Self::Pgn),
            "gib" => Some(Self::Gib),
            _ => None,
        };
        match (game, given.or(named)) {
            (GameKind::Janggi, None | Some(Self::Gib)) => Ok(Self::Gib),
            (GameKind::Chess, None) => Ok(Self::Pgn),
            (GameKind::Chess, Some(format)) if format != Self::Gib => Ok(format),
            _ => Err(UsageError(format!("that format cannot hold games of {game}"))),
        }
    }
}

impl Export<'_> {
    /// Writes the games of `archive`, which belongs to the run that has `status`.
    pub fn games(
        self,
        format: GameFormat,
        status: &Status,
        archive: &[StoredBatch],
    ) -> anyhow::Result<Exported> {
        let names = names(status);
        let files: Vec<_> = archive.iter().map(|batch| batch.file.clone()).collect();
        self.each_batch(&files, |export, place, batch| {
            for (number, game) in (1..).zip(&batch.games) {
                let mut game = Record::try_from(game)?;
                game.players = game.players.map(|id| names.get(&id).cloned().unwrap_or(id));
                name_players(batch, number as usize - 1, &mut game);
                let header = header(&archive[place], batch, number);
                export.add(match format {
                    GameFormat::Gib => Some(write_gib(&game, &header.event)?),
                    GameFormat::Viri => write_viri(&game)?,
                    GameFormat::Pgn => Some(write_pgn(&game, &header)?.into_bytes()),
                })?;
            }
            Ok(())
        })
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
    PgnHeader {
        event,
        date: "????.??.??".into(),
        round: format!("{}.{game}", stored.number + 1),
        time_control: time_control(batch),
    }
}
