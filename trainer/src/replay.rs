//! The trainer's copy of the replay buffer. It fetches only the batches that it lacks.

use std::collections::BTreeMap;

use pawl_games::Record;
use pawl_games::chess::{LabelledPosition, labelled_positions};
use pawl_proto::v1::training_client::TrainingClient;
use pawl_proto::v1::{Batch, BatchRange, NumberedBatch, StreamBatchesRequest};
use pawl_proto::{Link, LinkError};
use prost::Message;
use tracing::warn;

use crate::monitor::Monitor;

/// Labelled positions, split by whether their games are held out.
#[derive(Default, Clone)]
pub(crate) struct Positions {
    pub(crate) train: Vec<LabelledPosition>,
    pub(crate) holdout: Vec<LabelledPosition>,
}

impl Positions {
    pub(crate) fn add(&mut self, game: &Record) -> Result<(), pawl_games::RecordError> {
        let part = if game.is_holdout() { &mut self.holdout } else { &mut self.train };
        part.extend(labelled_positions(game)?);
        Ok(())
    }

    fn of_batch(bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        let mut positions = Self::default();
        for game in &Batch::decode(bytes)?.games {
            positions.add(&game.try_into()?)?;
        }
        positions.train.shrink_to_fit();
        Ok(positions)
    }
}

#[derive(Default)]
pub(crate) struct Replay {
    run: String,
    /// The batches that have been asked for. Any that are missing among them no longer exist.
    fetched: BatchRange,
    batches: BTreeMap<u64, Positions>,
}

impl Replay {
    /// The positions of `range`, oldest first.
    pub(crate) async fn positions(
        &mut self,
        link: &Link,
        run: &str,
        range: BatchRange,
        monitor: &Monitor,
    ) -> Result<Positions, LinkError> {
        if self.run != run || range.first < self.fetched.first || range.end < self.fetched.end {
            *self = Self { run: run.to_owned(), ..Self::default() };
        }
        let missing = BatchRange { first: self.fetched.end.max(range.first), end: range.end };
        self.batches.retain(|&number, _| number >= range.first);
        self.batches.extend(fetch(link, run, missing, monitor).await?);
        self.fetched = range;

        let joined = |part: fn(&Positions) -> &[LabelledPosition]| {
            self.batches.values().map(part).collect::<Vec<_>>().concat()
        };
        Ok(Positions {
            train: joined(|batch| &batch.train),
            holdout: joined(|batch| &batch.holdout),
        })
    }
}

async fn fetch(
    link: &Link,
    run: &str,
    range: BatchRange,
    monitor: &Monitor,
) -> Result<Vec<(u64, Positions)>, LinkError> {
    link.call(async |transport| {
        monitor.begin("fetching games", range.end.saturating_sub(range.first) as usize);
        let request = StreamBatchesRequest { run: run.to_owned(), batches: Some(range) };
        let mut stream = TrainingClient::new(transport).stream_batches(request).await?.into_inner();
        let mut batches = Vec::new();
        while let Some(NumberedBatch { number, batch }) = stream.message().await? {
            match Positions::of_batch(&batch) {
                Ok(positions) => batches.push((number, positions)),
                Err(error) => warn!("Training goes without batch {number}: {error}"),
            }
            monitor.advance().ok();
        }
        Ok(batches)
    })
    .await
}
