//! The trainer's copy of the replay buffer. It fetches only the batches that it lacks.

use std::collections::BTreeMap;

use pawl_games::Record;
use pawl_games::chess::{LabelledPosition, labelled_positions};
use pawl_proto::v1::training_client::TrainingClient;
use pawl_proto::v1::{Batch, BatchRange, NumberedBatch, StreamBatchesRequest};
use pawl_proto::{Link, LinkError};
use prost::Message;
use rayon::ThreadPool;
use rayon::prelude::*;
use tokio::task::{block_in_place, yield_now};
use tracing::warn;

use crate::monitor::Monitor;

const DECODED_AT_ONCE: usize = 64;

/// Labelled positions, split by whether their games are held out.
#[derive(Default, Clone)]
pub(crate) struct Positions {
    pub(crate) train: Vec<LabelledPosition>,
    pub(crate) holdout: Vec<LabelledPosition>,
}

type Unreadable = Box<dyn std::error::Error + Send + Sync>;

impl Positions {
    /// Replays encoded batches, on the threads of the rayon pool that this is called in.
    pub(crate) fn of_batches(batches: &[Vec<u8>]) -> Vec<Result<Self, Unreadable>> {
        batches.par_iter().map(|bytes| Self::of_batch(bytes)).collect()
    }

    pub(crate) fn joined<'p>(parts: impl Iterator<Item = &'p Self>) -> Self {
        let (train, holdout): (Vec<_>, Vec<_>) =
            parts.map(|part| (&part.train[..], &part.holdout[..])).unzip();
        Self { train: train.concat(), holdout: holdout.concat() }
    }

    fn of_batch(bytes: &[u8]) -> Result<Self, Unreadable> {
        let mut positions = Self::default();
        for game in &Batch::decode(bytes)?.games {
            let game = Record::try_from(game)?;
            let part =
                if game.is_holdout() { &mut positions.holdout } else { &mut positions.train };
            part.extend(labelled_positions(&game)?);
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
        threads: &ThreadPool,
        run: &str,
        range: BatchRange,
        monitor: &Monitor,
    ) -> Result<Positions, LinkError> {
        if self.run != run || range.first < self.fetched.first || range.end < self.fetched.end {
            *self = Self { run: run.to_owned(), ..Self::default() };
        }
        let missing = BatchRange { first: self.fetched.end.max(range.first), end: range.end };
        self.batches.retain(|&number, _| number >= range.first);
        let (numbers, encoded) = fetch(link, run, missing, monitor).await?;
        for (numbers, encoded) in
            numbers.chunks(DECODED_AT_ONCE).zip(encoded.chunks(DECODED_AT_ONCE))
        {
            let decoded = block_in_place(|| threads.install(|| Positions::of_batches(encoded)));
            for (&number, positions) in numbers.iter().zip(decoded) {
                match positions {
                    Ok(positions) => drop(self.batches.insert(number, positions)),
                    Err(error) => warn!("Training goes without batch {number}: {error}"),
                }
            }
            // This lets the job report its progress.
            monitor.advance().ok();
            yield_now().await;
        }
        self.fetched = range;
        Ok(Positions::joined(self.batches.values()))
    }
}

/// The numbers of the batches in `range`, and their bytes.
async fn fetch(
    link: &Link,
    run: &str,
    range: BatchRange,
    monitor: &Monitor,
) -> Result<(Vec<u64>, Vec<Vec<u8>>), LinkError> {
    link.call(async |transport| {
        monitor.begin("fetching games", range.end.saturating_sub(range.first) as usize);
        let request = StreamBatchesRequest { run: run.to_owned(), batches: Some(range) };
        let mut stream = TrainingClient::new(transport).stream_batches(request).await?.into_inner();
        let mut batches = (Vec::new(), Vec::new());
        while let Some(NumberedBatch { number, batch }) = stream.message().await? {
            batches.extend([(number, batch)]);
            monitor.advance().ok();
        }
        Ok(batches)
    })
    .await
}
