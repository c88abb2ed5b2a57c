//! A test that makes training data. Its games count as they come, and one that is lost is not missed.

use pawl_proto::ids::WorkerName;
use pawl_proto::v1::Generated;

use super::test::QueuedTest;

impl QueuedTest {
    /// What all its workers have made.
    pub(crate) fn generated(&self) -> Generated {
        self.workers.values().map(|its| its.generated).fold(Generated::default(), Generated::plus)
    }

    /// How much of its data is there, if it makes data. It is done at 1.
    pub(crate) fn share_generated(&self) -> Option<f64> {
        Some(self.spec.datagen?.share_done(&self.generated()))
    }

    /// Takes what `worker` has made of one job's `openings`. Those that gave no game were lopsided.
    pub(crate) fn record_data(&mut self, worker: &WorkerName, made: Generated, openings: u64) {
        let made = Generated { lopsided: openings.saturating_sub(made.games), ..made };
        let contribution = self.contribution(worker);
        contribution.generated = contribution.generated.plus(made);
    }

    /// Whether it has played so long for nothing that it never will give anything.
    pub(crate) fn is_fruitless(&self) -> bool {
        let made = self.generated();
        self.spec.datagen.is_some_and(|spec| spec.is_fruitless(&made, made.games + made.lopsided))
    }

    /// How many more openings it needs, going by those so far.
    pub(crate) fn openings_left(&self) -> Option<f64> {
        let made = self.generated();
        let share = self.share_generated().filter(|&share| share > 0.0)?;
        Some((made.games + made.lopsided) as f64 * (1.0 - share).max(0.0) / share)
    }
}
