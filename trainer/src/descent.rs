//! Passes over the data: shuffled batches, at a learning rate that falls along a cosine.

use std::f64::consts::PI;

use pawl_games::Rng;

use crate::lesson::Failure;
use crate::monitor::Monitor;

/// The learning rate ends at this share of its start.
const FINAL_RATE: f64 = 0.01;

pub(crate) struct Descent<'m> {
    order: Vec<u32>,
    batch: usize,
    rate: f64,
    steps: usize,
    taken: usize,
    rng: Rng,
    monitor: &'m Monitor,
}

/// How long and how fast to descend.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    pub(crate) examples: usize,
    pub(crate) epochs: usize,
    pub(crate) batch: usize,
    pub(crate) rate: f64,
}

impl<'m> Descent<'m> {
    /// `name` is what the monitor calls it.
    pub(crate) fn begin(
        name: &str,
        course: Course,
        rng: &mut Rng,
        monitor: &'m Monitor,
    ) -> Result<Self, Failure> {
        if course.examples == 0 {
            return Err(Failure::NoPositions);
        }
        let batch = course.batch.clamp(1, course.examples);
        let steps = course.epochs * (course.examples / batch);
        monitor.begin(name, steps);
        let (order, rng) = ((0..course.examples as u32).collect(), Rng::new(rng.next_u64()));
        Ok(Self { order, batch, rate: course.rate, steps, taken: 0, rng, monitor })
    }

    /// One pass. `step` gets the numbers of a batch's examples and the learning rate, and gives the
    /// batch's loss; this gives their mean. Examples that do not fill a batch wait for a later pass.
    pub(crate) fn epoch(
        &mut self,
        mut step: impl FnMut(&[u32], f64) -> f32,
    ) -> Result<f64, Failure> {
        self.rng.shuffle(&mut self.order);
        let batches = self.order.chunks_exact(self.batch);
        let (count, mut total) = (batches.len(), 0.0);
        for batch in batches {
            let remaining = (1.0 + (PI * self.taken as f64 / self.steps as f64).cos()) / 2.0;
            total +=
                f64::from(step(batch, self.rate * (FINAL_RATE + (1.0 - FINAL_RATE) * remaining)));
            self.taken += 1;
            self.monitor.advance()?;
        }
        if total.is_finite() { Ok(total / count as f64) } else { Err(Failure::Diverged) }
    }
}
