//! What a test's jobs have shown since the coordinator started.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use pawl_proto::ids::WorkerName;

/// The rate is that of this many jobs.
const WINDOW: usize = 100;
/// The weight of the latest job in the time of a pair.
const LATEST_WEIGHT: f64 = 0.2;

#[derive(Default)]
pub(crate) struct Pace {
    /// The time that one thread takes.
    pub(crate) seconds_per_pair: Option<f64>,
    /// When each of the latest results came, and its pairs.
    arrivals: VecDeque<(Duration, usize)>,
    /// When each worker that is building the players last said so.
    pub(crate) builders: BTreeMap<WorkerName, Duration>,
    /// When a match from `StartMatch` was last asked about.
    pub(crate) watched: Duration,
}

impl Pace {
    /// Notes a result of `pairs`, and how long its job `took` if that is known.
    pub(crate) fn note_result(&mut self, pairs: usize, took: Option<Duration>, now: Duration) {
        if let Some(latest) = took.map(|time| time.as_secs_f64() / pairs as f64) {
            let earlier = self.seconds_per_pair.unwrap_or(latest);
            self.seconds_per_pair = Some(earlier + LATEST_WEIGHT * (latest - earlier));
        }
        self.arrivals.push_back((now, pairs));
        if self.arrivals.len() > WINDOW {
            self.arrivals.pop_front();
        }
    }

    /// A time in which it was not played says nothing of its rate.
    pub(crate) fn forget_rate(&mut self) {
        self.arrivals.clear();
    }

    /// Over all workers. Threads that begin together end together, so it takes two jobs' time to tell.
    pub(crate) fn pairs_per_second(&self) -> Option<f64> {
        let seconds = (self.arrivals.back()?.0 - self.arrivals.front()?.0).as_secs_f64();
        let pairs: usize = self.arrivals.iter().skip(1).map(|(_, pairs)| pairs).sum();
        let is_known = self.arrivals.len() == WINDOW || seconds > 2.0 * self.seconds_per_pair?;
        (is_known && seconds > 0.0).then(|| pairs as f64 / seconds)
    }
}
