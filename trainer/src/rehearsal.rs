//! A rehearsal's positions: the coordinator's archive, fetched again for each epoch, so that the
//! trainer's memory does not grow with it.

use std::sync::atomic::{AtomicU64, Ordering};

use pawl_games::Rng;
use pawl_games::chess::LabelledPosition;
use pawl_proto::Link;
use pawl_proto::v1::ArchivedBatch;
use tokio::runtime::Handle;

use crate::lesson::Failure;
use crate::monitor::Monitor;
use crate::replay::{FETCHED_AT_ONCE, Material, Positions};
use crate::supply::{Learn, Supply};

pub(crate) struct Archive {
    pub(crate) link: Link,
    pub(crate) batches: Vec<ArchivedBatch>,
    /// The most positions that are shuffled together.
    pub(crate) window: usize,
    pub(crate) seed: u64,
    pub(crate) monitor: Monitor,
}

impl Archive {
    /// `buffer` is what a new net imitates the champion on. It must be called within the runtime, and
    /// read outside it.
    pub(crate) fn supply(self, buffer: Vec<LabelledPosition>) -> Supply<'static> {
        let (count, runtime) = (positions_in(&self.batches), Handle::current());
        let passes = AtomicU64::new(0);
        let reread = move |learn: Learn| {
            let seed = Rng::mix([self.seed, passes.fetch_add(1, Ordering::Relaxed)]);
            self.pass(&runtime, &mut Rng::new(seed), learn)
        };
        Supply { held: buffer, stream: Some((count, Box::new(reread))) }
    }

    fn pass(&self, runtime: &Handle, rng: &mut Rng, learn: Learn) -> Result<(), Failure> {
        let mut batches = self.batches.clone();
        rng.shuffle(&mut batches);
        let mut positions = Vec::new();
        for window in windows(&batches, self.window) {
            positions.clear();
            positions.reserve_exact(positions_in(window));
            for part in window.chunks(FETCHED_AT_ONCE) {
                // A batch that is lost or unreadable was reported while it was in the buffer.
                for batch in Positions::of_batches(&self.fetch(runtime, part)?).iter().flatten() {
                    positions.extend_from_slice(&batch.train);
                }
            }
            learn(&positions)?;
        }
        Ok(())
    }

    fn fetch(&self, runtime: &Handle, part: &[ArchivedBatch]) -> Result<Vec<Vec<u8>>, Failure> {
        self.monitor.renew()?;
        let ids: Vec<_> = part.iter().map(|batch| batch.id.clone()).collect();
        let fetching = self.monitor.stop.run_until_cancelled(self.link.fetch_batches(&ids));
        let fetched = runtime.block_on(fetching).ok_or(Failure::CalledOff)?;
        let files = fetched.map_err(|error| Failure::Files(error.to_string()))?;
        Ok(files.into_iter().map(|file| file.batch).collect())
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
