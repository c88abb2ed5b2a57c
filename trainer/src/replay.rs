//! The trainer's copy of the replay buffer. It fetches only the batches that it lacks.

use std::collections::HashMap;

use pawl_games::chess::LabelledPosition;
use pawl_proto::v1::{Batch, ListBatchesRequest};
use pawl_proto::{Link, LinkError};
use prost::Message;
use rayon::ThreadPool;
use rayon::prelude::*;
use tokio::task::block_in_place;
use tracing::{debug, warn};

use crate::calibration::{Calibration, Outcomes, Span};
use crate::monitor::Monitor;

/// The batches in one fetch. Each fetch renews the lease, so it must be quick on a slow connection
/// too.
pub(crate) const FETCHED_AT_ONCE: usize = 32;

/// Labelled positions, split by whether their games are held out.
#[derive(Default, Clone)]
pub(crate) struct Positions {
    pub(crate) train: Vec<LabelledPosition>,
    pub(crate) holdout: Vec<LabelledPosition>,
    /// The batches that `train` and `holdout` are made of, in order.
    pub(crate) spans: Vec<Span>,
}

impl Positions {
    /// Puts the scores of all the nets that played on one scale, and gives their factors.
    pub(crate) fn calibrate(&mut self) -> Calibration {
        let calibration = Calibration::fit(&self.spans);
        calibration.apply(&self.spans, |span| span.train, &mut self.train);
        calibration.apply(&self.spans, |span| span.holdout, &mut self.holdout);
        calibration
    }

    pub(crate) fn without_holdout(mut self) -> Self {
        self.holdout = Vec::new();
        self.spans.iter_mut().for_each(|span| span.holdout = 0);
        self
    }
}

pub(crate) type Unreadable = Box<dyn std::error::Error + Send + Sync>;

/// Batches in the form that a learner takes.
pub(crate) trait TrainingData: Sized + Send {
    fn of_batch(batch: &Batch) -> Result<Self, Unreadable>;

    fn joined<'p>(parts: impl Iterator<Item = &'p Self>) -> Self
    where
        Self: 'p;

    /// Replays encoded batches, on the threads of the rayon pool that this is called in.
    fn of_batches(batches: &[Vec<u8>]) -> Vec<Result<Self, Unreadable>> {
        batches.par_iter().map(|bytes| Self::of_batch(&Batch::decode(&**bytes)?)).collect()
    }
}

impl TrainingData for Positions {
    fn of_batch(batch: &Batch) -> Result<Self, Unreadable> {
        let mut positions = Self::default();
        for entry in batch.entries() {
            let entry = entry?;
            entry.label(if entry.is_holdout() {
                &mut positions.holdout
            } else {
                &mut positions.train
            })?;
        }
        positions.train.shrink_to_fit();
        let own_game = batch.games.first().filter(|_| batch.source.is_empty());
        positions.spans.push(Span {
            net: own_game.map(|game| game.first.clone()),
            outcomes: Outcomes::of(&positions.train),
            train: positions.train.len(),
            holdout: positions.holdout.len(),
        });
        Ok(positions)
    }

    fn joined<'p>(parts: impl Iterator<Item = &'p Self>) -> Self {
        let parts: Vec<_> = parts.collect();
        let join = |of: fn(&Self) -> &[LabelledPosition]| {
            parts.iter().map(|part| of(part)).collect::<Vec<_>>().concat()
        };
        Self {
            train: join(|part| &part.train),
            holdout: join(|part| &part.holdout),
            spans: parts.iter().flat_map(|part| part.spans.clone()).collect(),
        }
    }
}

/// The batches of the last training, by the ids of their files.
#[derive(Default)]
pub(crate) struct Replay<M>(HashMap<String, M>);

impl<M: TrainingData> Replay<M> {
    /// The positions of the batches that `request` lists, oldest first.
    pub(crate) async fn positions(
        &mut self,
        link: &Link,
        threads: &ThreadPool,
        request: ListBatchesRequest,
        monitor: &Monitor,
    ) -> Result<M, LinkError> {
        let wanted = link.list_batches(request).await?;
        self.0 = wanted.iter().filter_map(|id| self.0.remove_entry(id)).collect();
        let lacking: Vec<_> =
            wanted.iter().filter(|id| !self.0.contains_key(*id)).cloned().collect();
        monitor.begin("fetching games", lacking.len().div_ceil(FETCHED_AT_ONCE));
        for ids in lacking.chunks(FETCHED_AT_ONCE) {
            let (ids, encoded): (Vec<_>, Vec<_>) = link
                .fetch_batches(ids)
                .await?
                .into_iter()
                .map(|file| (file.id, file.batch))
                .unzip();
            let decoded = block_in_place(|| threads.install(|| M::of_batches(&encoded)));
            for (id, positions) in ids.into_iter().zip(decoded) {
                match positions {
                    Ok(positions) => drop(self.0.insert(id, positions)),
                    Err(error) => warn!("Training goes without batch {id}: {error}"),
                }
            }
            monitor.advance().ok();
        }
        debug!("Fetched {} of the buffer's {} batches", lacking.len(), wanted.len());
        Ok(M::joined(wanted.iter().filter_map(|id| self.0.get(id))))
    }
}
