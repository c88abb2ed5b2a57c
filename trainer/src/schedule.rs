//! Schedules, by which the learning rate and the WDL weight change during a training.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

/// How a value moves from its first value to its final one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Schedule {
    /// The first value throughout.
    Constant,
    /// A straight line.
    Linear,
    /// Half a period of a cosine.
    Cosine,
    /// The same factor at each step.
    Exponential,
    /// Two drops by the same factor, after a third and after two thirds of the steps.
    Step,
}

impl Schedule {
    /// The value once the share `done` of the training is over.
    pub(crate) fn between(self, first: f64, last: f64, done: f64) -> f64 {
        let arithmetic = |share: f64| first + (last - first) * share;
        let geometric = |share: f64| first.powf(1.0 - share) * last.powf(share);
        match self {
            Self::Constant => first,
            Self::Linear => arithmetic(done),
            Self::Cosine => arithmetic((1.0 - (PI * done).cos()) / 2.0),
            Self::Exponential => geometric(done),
            Self::Step => geometric((3.0 * done).floor().min(2.0) / 2.0),
        }
    }
}

/// The learning rate of each step.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LearningRate {
    pub(crate) peak: f64,
    pub(crate) schedule: Schedule,
    /// The share of the peak that it ends at.
    pub(crate) final_share: f64,
    /// It rises from zero over this many steps, or over a tenth of a shorter training.
    pub(crate) warmup_steps: usize,
}

impl LearningRate {
    /// From `peak` to 1% of it.
    pub(crate) fn cosine(peak: f64) -> Self {
        Self { peak, schedule: Schedule::Cosine, final_share: 0.01, warmup_steps: 0 }
    }

    /// For step number `step` of `steps`, once the share `done` of the training is over.
    pub(crate) fn at(&self, step: usize, steps: usize, done: f64) -> f64 {
        let warmup_steps = self.warmup_steps.min(steps / 10).max(1);
        let warmup = ((step + 1) as f64 / warmup_steps as f64).min(1.0);
        warmup * self.schedule.between(self.peak, self.peak * self.final_share, done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_schedule_takes_its_own_way() {
        for (schedule, expected) in [
            (Schedule::Constant, [100.0, 100.0, 100.0, 100.0]),
            (Schedule::Linear, [100.0, 75.25, 50.5, 1.0]),
            (Schedule::Cosine, [100.0, 85.502, 50.5, 1.0]),
            (Schedule::Exponential, [100.0, 31.623, 10.0, 1.0]),
            (Schedule::Step, [100.0, 100.0, 10.0, 1.0]),
        ] {
            for (done, expected) in [0.0, 0.25, 0.5, 1.0].into_iter().zip(expected) {
                let value = schedule.between(100.0, 1.0, done);
                assert!((value - expected).abs() < 0.001, "{schedule:?} at {done}: {value}");
            }
        }
    }

    #[test]
    fn the_warmup_takes_at_most_a_tenth_of_the_steps() {
        let rate = LearningRate {
            schedule: Schedule::Constant,
            warmup_steps: 50,
            ..LearningRate::cosine(1.0)
        };
        assert_eq!([0, 24, 49, 50].map(|step| rate.at(step, 1000, 0.0)), [0.02, 0.5, 1.0, 1.0]);
        assert_eq!([0, 9].map(|step| rate.at(step, 100, 0.0)), [0.1, 1.0]);
    }
}
