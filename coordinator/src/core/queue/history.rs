//! How a test has stood on its way, in a bounded number of points.

use pawl_proto::v1::TestPoint;

/// A point is due once the pairs have grown by this part.
const RESOLUTION: u64 = 100;
/// Beyond this many, every other point is dropped.
const MAX_POINTS: usize = 200;

#[derive(Default)]
pub(crate) struct History {
    pub(crate) points: Vec<TestPoint>,
    /// Whether its record is out of date.
    pub(super) is_changed: bool,
}

impl History {
    pub(super) fn is_due(&self, pairs: u64) -> bool {
        pairs > self.points.last().map_or(0, |last| last.pairs + pairs / RESOLUTION)
    }

    /// It replaces any points at as many pairs or more, which there are after pairs were dropped.
    pub(super) fn add(&mut self, point: TestPoint) {
        self.points.retain(|earlier| earlier.pairs < point.pairs);
        if self.points.len() >= MAX_POINTS {
            self.points = self.points.iter().step_by(2).cloned().collect();
        }
        self.points.push(point);
        self.is_changed = true;
    }
}
