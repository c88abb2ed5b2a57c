//! Going through batches of the archive, and writing a file of what is in them.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, ensure};
use pawl_proto::v1::Batch;
use pawl_proto::{DataFolder, counted, thousands};
use prost::Message;
use serde_json::json;
use tracing::warn;

use super::{Destination, Written};
use crate::data::sink::Sink;
use crate::runtime::interruption_flag;
use crate::terminal::bars::Progress;

/// A file of games or positions, while it is written.
pub(super) struct Extract {
    sink: Sink,
    written: u64,
    /// Those that the format has no way to hold.
    left_out: u64,
    damaged_batches: u64,
}

impl Extract {
    pub(super) fn to(destination: &Destination) -> anyhow::Result<Self> {
        // From here on Ctrl-C is an error, on whose way out the unfinished file is deleted.
        interruption_flag();
        Ok(Self {
            sink: Sink::create(&destination.output)?,
            written: 0,
            left_out: 0,
            damaged_batches: 0,
        })
    }

    /// `write` also gets the batch's place among `files`. A damaged one must not hold the rest back.
    pub(super) fn each_batch(
        &mut self,
        folder: &DataFolder,
        files: &[String],
        mut write: impl FnMut(&mut Self, usize, &Batch) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut bar = Progress::new("exporting");
        for (place, file) in files.iter().enumerate() {
            ensure!(!interruption_flag().load(Relaxed), "the export was stopped");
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

    pub(super) fn add(&mut self, encoded: Option<impl AsRef<[u8]>>) -> anyhow::Result<()> {
        *if encoded.is_some() { &mut self.written } else { &mut self.left_out } += 1;
        encoded.map_or(Ok(()), |bytes| self.sink.write(bytes))
    }

    pub(super) fn finish(
        self,
        to: &Destination,
        noun: &str,
        lack: &str,
    ) -> anyhow::Result<Written> {
        self.sink.finish()?;
        let mut text = format!("Wrote {} to {}.", counted(self.written, noun), to.output.display());
        if self.left_out > 0 {
            text += &format!(" Left out {} that {lack}.", thousands(self.left_out));
        }
        let json = json!({ format!("{noun}s"): self.written, "left_out": self.left_out, "damaged_batches": self.damaged_batches });
        Ok((json, text))
    }
}
