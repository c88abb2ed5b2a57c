//! Exporting the replay buffer's positions.

use anyhow::bail;
use pawl_games::files::{write_bullet, write_position};
use pawl_games::{Entry, GameKind};
use pawl_proto::DataFolder;

use super::archive::Extract;
use super::{Destination, Written};
use crate::admin::with_snapshot;
use crate::data::sink::inner_extension;
use crate::exit::WrongCall;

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
        let mut export = Extract::to(&self.to)?;
        with_snapshot(folder, &std::env::temp_dir(), |snapshot| {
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
