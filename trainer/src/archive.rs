//! The positions of the coordinator's archive, a window at a time. Batches stay in memory, packed,
//! up to a limit, and the rest are read again for each epoch, so memory does not grow with the archive.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use pawl_games::Rng;
use pawl_games::chess::{LabelledPosition, PackedPositions};
use pawl_proto::v1::ArchivedBatch;
use rayon::prelude::*;
use tokio::runtime::Handle;

use crate::batches::Batches;
use crate::calibration::Span;
use crate::failure::Failure;
use crate::loader::{DataLoader, Learn};
use crate::monitor::Monitor;
use crate::replay::{FETCHED_AT_ONCE, Positions, TrainingData};

/// This holds about 45 million positions.
const CACHE_BYTES: usize = 420_000_000;

/// The batches that stay in memory from one epoch and one training to the next. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Cache(Arc<Mutex<Packed>>);

#[derive(Default)]
struct Packed {
    /// The batches are keyed by the ids of their files.
    batches: HashMap<String, (PackedPositions, Vec<Span>)>,
    bytes: usize,
}

impl Packed {
    fn keep_only(&mut self, wanted: &[ArchivedBatch]) {
        self.batches =
            wanted.iter().filter_map(|batch| self.batches.remove_entry(&batch.id)).collect();
        self.bytes = self.batches.values().map(|(packed, _)| packed.bytes()).sum();
    }

    /// Every epoch reads every batch, so no batch is worth pushing out for another.
    fn insert_if_room(&mut self, id: String, positions: &Positions, limit: usize) {
        if self.bytes < limit {
            let packed = PackedPositions::new(&positions.train);
            self.bytes += packed.bytes();
            self.batches.insert(id, (packed, positions.spans.clone()));
        }
    }
}

pub(crate) struct Archive {
    pub(crate) source: Batches,
    pub(crate) batches: Vec<ArchivedBatch>,
    pub(crate) cache: Cache,
    /// The most positions that are shuffled together.
    pub(crate) window: usize,
    pub(crate) calibrates: bool,
    pub(crate) seed: u64,
    pub(crate) monitor: Monitor,
}

impl Archive {
    /// A new net imitates the champion on the positions of `buffer`. Call this within the runtime,
    /// and read the loader outside it.
    pub(crate) fn into_loader(self, buffer: Vec<LabelledPosition>) -> DataLoader<'static> {
        self.cache.0.lock().keep_only(&self.batches);
        self.source.keep_only(self.batches.iter().map(|batch| &batch.id));
        let count = positions_in(&self.batches);
        let runtime = Handle::current();
        let passes = AtomicU64::new(0);
        let reread = move |learn: Learn| {
            let seed = Rng::mix([self.seed, passes.fetch_add(1, Ordering::Relaxed)]);
            self.pass(&runtime, &mut Rng::new(seed), learn)
        };
        DataLoader { held: buffer, stream: Some((count, Box::new(reread))) }
    }

    /// Each window is a random draw from the whole archive.
    fn pass(&self, runtime: &Handle, rng: &mut Rng, learn: Learn) -> Result<(), Failure> {
        let mut batches = self.batches.clone();
        rng.shuffle(&mut batches);
        let mut positions = Positions::default();
        for window in windows(&batches, self.window) {
            positions.spans.clear();
            positions.train.clear();
            positions.train.reserve_exact(positions_in(window));
            for part in window.chunks(FETCHED_AT_ONCE) {
                for batch in self.read(runtime, part)? {
                    positions.train.extend(batch.train);
                    positions.spans.extend(batch.spans);
                }
            }
            if self.calibrates {
                positions.calibrate();
            }
            learn(&positions.train)?;
        }
        Ok(())
    }

    /// The positions of each of `batches`, in their order, so that the cache changes no result.
    fn read(&self, runtime: &Handle, batches: &[ArchivedBatch]) -> Result<Vec<Positions>, Failure> {
        self.monitor.renew()?;
        let mut cache = self.cache.0.lock();
        let ids = || batches.iter().map(|batch| &batch.id);
        let lacking: Vec<_> =
            ids().filter(|id| !cache.batches.contains_key(*id)).cloned().collect();
        let mut fetched = self.fetch(runtime, &lacking)?;
        let cached: Vec<_> = ids().map(|id| cache.batches.get(id)).collect();
        let unpack = |(packed, spans): &(PackedPositions, Vec<Span>)| Positions {
            train: packed.unpack(),
            holdout: Vec::new(),
            spans: spans.clone(),
        };
        let mut read: Vec<_> =
            cached.into_par_iter().map(|batch| batch.map(unpack).unwrap_or_default()).collect();
        for (id, positions) in ids().zip(&mut read) {
            if let Some((id, new)) = fetched.remove_entry(id) {
                cache.insert_if_room(id, &new, CACHE_BYTES);
                *positions = new;
            }
        }
        Ok(read)
    }

    /// A batch that is lost or unreadable is left out. It was reported while it was in the buffer.
    fn fetch(
        &self,
        runtime: &Handle,
        ids: &[String],
    ) -> Result<HashMap<String, Positions>, Failure> {
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        let fetching = self.monitor.stop.run_until_cancelled(self.source.fetch(ids));
        let fetched = runtime.block_on(fetching).ok_or(Failure::Cancelled)?;
        let files = fetched.map_err(|error| Failure::Files(error.to_string()))?;
        let (ids, encoded): (Vec<_>, Vec<_>) =
            files.into_iter().map(|file| (file.id, file.batch)).unzip();
        let decoded = ids.into_iter().zip(Positions::of_batches(&encoded));
        Ok(decoded.filter_map(|(id, batch)| Some((id, batch.ok()?.without_holdout()))).collect())
    }
}

fn positions_in(batches: &[ArchivedBatch]) -> usize {
    batches.iter().map(|batch| batch.train_positions as usize).sum()
}

/// Cuts `batches` into runs of about equal size, each of about `most` positions or fewer.
fn windows(batches: &[ArchivedBatch], most: usize) -> Vec<&[ArchivedBatch]> {
    let total = positions_in(batches);
    let size = total.div_ceil(total.div_ceil(most.max(1)).max(1));
    let mut filled = 0;
    let is_last = |batch: &ArchivedBatch| {
        filled += batch.train_positions as usize;
        let is_full = filled >= size;
        filled = if is_full { 0 } else { filled };
        is_full
    };
    batches.split_inclusive(is_last).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_positions::random_positions;

    #[test]
    fn the_cache_stops_at_its_limit_and_has_room_again_once_old_batches_are_dropped() {
        let positions = Positions { train: random_positions(1000), ..Positions::default() };
        let limit = 10 * PackedPositions::new(&positions.train).bytes();
        let mut cache = Packed::default();
        (0..100).for_each(|id| cache.insert_if_room(id.to_string(), &positions, limit));
        assert_eq!((cache.batches.len(), cache.bytes), (10, limit));

        let batch = |id: u32| ArchivedBatch { id: id.to_string(), train_positions: 1000 };
        cache.keep_only(&(7..100).map(batch).collect::<Vec<_>>());
        (50..100).for_each(|id| cache.insert_if_room(id.to_string(), &positions, limit));
        assert_eq!((cache.batches.len(), cache.bytes), (10, limit));
        assert_eq!(cache.batches["7"].0.unpack(), positions.train);
        assert!(cache.batches.contains_key("56") && !cache.batches.contains_key("6"));
    }

    #[test]
    fn windows_take_every_batch_once_and_are_of_even_size() {
        let batch = |id: u32| ArchivedBatch { id: id.to_string(), train_positions: 100 };
        let batches: Vec<_> = (0..105).map(batch).collect();
        let cut = windows(&batches, 5000);
        assert_eq!(cut.iter().map(|window| window.len()).collect::<Vec<_>>(), [35, 35, 35]);
        assert_eq!(cut.concat(), batches);
        assert!(windows(&[], 5000).is_empty());
    }
}
