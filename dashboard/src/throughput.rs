//! Positions a second over time, for as long as the dashboard has been running.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::time::{Duration, Instant, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::Serialize;
use utoipa::ToSchema;

use crate::feed::Feed;

const INTERVAL: Duration = Duration::from_secs(5);
/// Games come in bursts, so a rate is taken over this many intervals.
const WINDOW: usize = 6;
/// Past this many samples, every other one of the older half is dropped.
const MAX_SAMPLES: usize = 2000;

#[derive(Clone, Copy, Serialize, ToSchema)]
pub(crate) struct Sample {
    /// The time of the sample, in seconds since 1970.
    time: u64,
    /// The mean rate over the half minute before.
    positions_per_second: f64,
}

#[derive(Default)]
pub(crate) struct Throughput(Mutex<Vec<Sample>>);

impl Throughput {
    pub(crate) fn samples(&self) -> Vec<Sample> {
        self.0.lock().clone()
    }

    pub(crate) async fn follow(&self, feed: &Feed) -> Infallible {
        let mut window = VecDeque::<(String, Instant, u64)>::new();
        loop {
            let latest = feed.borrow().clone();
            if let Some(status) = latest.as_ref().map(|current| &current.status) {
                window.retain(|(run, _, positions)| {
                    *run == status.run && *positions <= status.positions
                });
                if let Some((_, then, positions)) = window.front() {
                    self.add((status.positions - positions) as f64 / then.elapsed().as_secs_f64());
                }
                window.push_back((status.run.clone(), Instant::now(), status.positions));
                window.drain(..window.len().saturating_sub(WINDOW));
            }
            tokio::time::sleep(if latest.is_some() { INTERVAL } else { INTERVAL / 10 }).await;
        }
    }

    fn add(&self, positions_per_second: f64) {
        let mut samples = self.0.lock();
        let time = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        samples.push(Sample { time, positions_per_second });
        if samples.len() > MAX_SAMPLES {
            let (older, newer) = samples.split_at(MAX_SAMPLES / 2);
            *samples = older.iter().step_by(2).chain(newer).copied().collect();
        }
    }
}
