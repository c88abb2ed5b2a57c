//! Exporting the replay buffer's positions.

use std::path::Path;

use pawl_games::Entry;
use pawl_games::files::{write_bullet, write_position};

use super::archive::{Export, Exported};
use crate::sink::inner_extension;

/// A format of files of positions.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum PositionFormat {
    /// FEN | score | result, both for White
    Text,
    /// bulletformat
    Bullet,
}

/// A part of the replay buffer.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Split {
    /// The positions that are trained on
    Train,
    /// Those that never are
    Holdout,
    /// Both
    All,
}

impl PositionFormat {
    /// The format for the extension of `path`.
    pub fn of(path: &Path) -> Self {
        match inner_extension(path).as_str() {
            "bin" | "data" | "bullet" => Self::Bullet,
            _ => Self::Text,
        }
    }
}

impl Export<'_> {
    /// Writes the quiet positions of the batches that have these `files`.
    pub fn positions(
        self,
        format: PositionFormat,
        split: Split,
        files: &[String],
    ) -> anyhow::Result<Exported> {
        let is_wanted =
            |entry: &Entry| split == Split::All || entry.is_holdout() == (split == Split::Holdout);
        self.each_batch(files, |export, _, batch| {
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
    }
}
