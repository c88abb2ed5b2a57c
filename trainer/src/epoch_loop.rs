//! The epoch loop: it passes over the data in shuffled batches, at a scheduled learning rate.

use std::time::{Duration, Instant};

use burn::tensor::Tensor;
use pawl_games::Rng;

use crate::failure::Failure;
use crate::monitor::Monitor;
use crate::parameters::floats;
use crate::schedule::LearningRate;

/// Reading a loss waits for the GPU, so it is done only once in this many steps. That is also as far
/// as the CPU gets ahead.
const UNREAD_LOSSES: usize = 16;

pub(crate) struct EpochLoop<'m> {
    order: Vec<u32>,
    batch: usize,
    rate: LearningRate,
    steps: usize,
    taken: usize,
    losses: Losses,
    began: Instant,
    time: Duration,
    rng: Rng,
    monitor: &'m Monitor,
}

/// The losses of an epoch's batches.
#[derive(Default)]
struct Losses {
    count: usize,
    sum: f64,
    unread: Vec<Tensor<1>>,
}

impl Losses {
    fn add(&mut self, loss: Tensor<1>) {
        self.count += 1;
        self.unread.push(loss);
        if self.unread.len() == UNREAD_LOSSES {
            self.read();
        }
    }

    fn read(&mut self) {
        if !self.unread.is_empty() {
            let losses = floats(Tensor::cat(std::mem::take(&mut self.unread), 0));
            self.sum += losses.into_iter().map(f64::from).sum::<f64>();
        }
    }

    fn mean(mut self) -> f64 {
        self.read();
        self.sum / self.count as f64
    }
}

/// The length of a training, its batch size and its learning rate.
#[derive(Clone, Copy)]
pub(crate) struct TrainingSchedule {
    pub(crate) examples: usize,
    pub(crate) epochs: usize,
    pub(crate) batch: usize,
    pub(crate) rate: LearningRate,
}

/// Where a step stands in its training.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) rate: f64,
    /// The share of the training that is over.
    pub(crate) done: f64,
}

impl<'m> EpochLoop<'m> {
    /// The monitor shows `name` as the current step.
    pub(crate) fn begin(
        name: &str,
        schedule: TrainingSchedule,
        rng: &mut Rng,
        monitor: &'m Monitor,
    ) -> Result<Self, Failure> {
        if schedule.examples == 0 {
            return Err(Failure::NoPositions);
        }
        let batch = schedule.batch.clamp(1, schedule.examples);
        let steps = schedule.epochs * (schedule.examples / batch);
        monitor.begin(name, steps);
        Ok(Self {
            order: Vec::new(),
            batch,
            rate: schedule.rate,
            steps,
            taken: 0,
            losses: Losses::default(),
            began: Instant::now(),
            time: Duration::MAX,
            rng: Rng::new(rng.next_u64()),
            monitor,
        })
    }

    /// If the steps would take longer than `time`, the rate falls by the clock, and a pass ends with it.
    pub(crate) fn limit_to(&mut self, time: Duration) {
        self.time = time;
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.began.elapsed() >= self.time
    }

    /// One pass over `examples`, which are an epoch's or a part of them. `step` gets the numbers of a
    /// batch's examples, and gives the batch's loss. Examples that do not fill a batch wait for a later pass.
    pub(crate) fn pass(
        &mut self,
        examples: usize,
        mut step: impl FnMut(&[u32], Step) -> Tensor<1>,
    ) -> Result<(), Failure> {
        if self.order.len() != examples {
            self.order = (0..examples as u32).collect();
        }
        self.rng.shuffle(&mut self.order);
        for batch in self.order.chunks_exact(self.batch.min(examples).max(1)) {
            let spent = self.began.elapsed().div_duration_f64(self.time);
            let done = (self.taken as f64 / self.steps as f64).max(spent).min(1.0);
            let rate = self.rate.at(self.taken, self.steps, done);
            self.losses.add(step(batch, Step { rate, done }));
            self.taken += 1;
            self.monitor.advance()?;
            if self.is_out_of_time() {
                break;
            }
        }
        Ok(())
    }

    /// The mean loss of the batches since this was last called.
    pub(crate) fn end_epoch(&mut self) -> Result<f64, Failure> {
        // The data may hold less than the schedule counted on, as when an archive's batches are lost.
        if self.losses.count == 0 {
            return Err(Failure::NoPositions);
        }
        let mean = std::mem::take(&mut self.losses).mean();
        if mean.is_finite() { Ok(mean) } else { Err(Failure::Diverged) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parameters::tensor;

    #[test]
    fn an_epoch_without_positions_is_not_taken_for_divergence() {
        let monitor = Monitor::default();
        let rate = LearningRate::cosine(1.0);
        let schedule = TrainingSchedule { examples: 4, epochs: 2, batch: 4, rate };
        let mut epoch_loop =
            EpochLoop::begin("training", schedule, &mut Rng::new(0), &monitor).unwrap();

        epoch_loop.pass(0, |_, _| tensor(vec![0.0])).unwrap();
        assert!(matches!(epoch_loop.end_epoch(), Err(Failure::NoPositions)));

        epoch_loop.pass(4, |_, _| tensor(vec![f32::NAN])).unwrap();
        assert!(matches!(epoch_loop.end_epoch(), Err(Failure::Diverged)));
    }
}
