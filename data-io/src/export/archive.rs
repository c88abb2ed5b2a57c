//! Going through batches of the archive, and writing a file of what is in them.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, ensure};
use pawl_numbers::thousands;
use pawl_proto::DataFolder;
use pawl_proto::v1::Batch;
use prost::Message;
use tracing::warn;

use crate::progress::OnProgress;
use crate::sink::Sink;

/// A file of games or positions, while it is written.
pub struct Export<'e> {
    folder: &'e DataFolder,
    sink: Sink,
    interrupted: &'e AtomicBool,
    on_progress: OnProgress,
    counts: Exported,
}

/// How many games or positions an export has met.
#[derive(Default)]
pub struct Exported {
    /// Those that are in the file.
    pub written: u64,
    /// Those that the format has no way to hold.
    pub left_out: u64,
    /// The batches that could not be read.
    pub damaged_batches: u64,
}

impl<'e> Export<'e> {
    /// Begins the file at `path`. If the export fails or is `interrupted`, no file is left.
    pub fn create(
        folder: &'e DataFolder,
        path: &Path,
        interrupted: &'e AtomicBool,
        on_progress: OnProgress,
    ) -> anyhow::Result<Self> {
        let sink = Sink::create(path)?;
        Ok(Self { folder, sink, interrupted, on_progress, counts: Exported::default() })
    }

    /// Calls `write` with each batch and its place among `files`, and then finishes the file. A
    /// damaged batch does not hold the others back.
    pub(super) fn each_batch(
        mut self,
        files: &[String],
        mut write: impl FnMut(&mut Self, usize, &Batch) -> anyhow::Result<()>,
    ) -> anyhow::Result<Exported> {
        for (place, file) in files.iter().enumerate() {
            ensure!(!self.interrupted.load(Relaxed), "the export was stopped");
            match self.folder.read_file(file) {
                Ok(bytes) => {
                    let batch = Batch::decode(&*bytes)
                        .with_context(|| format!("batch {file} is unreadable"))?;
                    write(&mut self, place, &batch)?;
                }
                Err(damage) => {
                    warn!("{damage}; its games are left out");
                    self.counts.damaged_batches += 1;
                }
            }
            let text = format!("exporting: {}", thousands(self.counts.written));
            (self.on_progress)(place as f64 / files.len() as f64, text);
        }
        self.sink.finish()?;
        Ok(self.counts)
    }

    /// Writes one game or position, or counts it as left out.
    pub(super) fn add(&mut self, encoded: Option<impl AsRef<[u8]>>) -> anyhow::Result<()> {
        let Some(bytes) = encoded else {
            self.counts.left_out += 1;
            return Ok(());
        };
        self.counts.written += 1;
        self.sink.write(bytes)
    }
}
