//! Where the cores' time has gone, as workers and trainers report it. It decides nothing.

use pawl_proto::v1::{self, StoredRun};

use super::games::Kind;

#[derive(Clone, Copy)]
pub(crate) struct CpuTime(pub(crate) v1::CpuTime);

impl CpuTime {
    pub(super) fn restore(run: &StoredRun) -> Self {
        let uncounted = v1::CpuTime { partial: run.games > 0, ..v1::CpuTime::default() };
        Self(run.cpu_time.unwrap_or(uncounted))
    }

    pub(super) fn add_games(&mut self, kind: Kind, is_audit: bool, millis: u32) {
        let sum = match kind {
            _ if is_audit => &mut self.0.audits,
            Kind::SelfPlay => &mut self.0.self_play,
            Kind::Selection | Kind::Verification | Kind::Reverification => &mut self.0.gates,
            Kind::Rating | Kind::Anchor => &mut self.0.rating,
            Kind::Match => &mut self.0.tests,
        };
        *sum = sum.saturating_add(millis.into());
    }

    pub(super) fn add_training(&mut self, millis: u64) {
        self.0.training = self.0.training.saturating_add(millis);
    }

    /// The milliseconds of all but the queue's tests.
    pub(super) fn of_the_run(&self) -> u64 {
        let v1::CpuTime { self_play, training, gates, rating, audits, .. } = self.0;
        [self_play, training, gates, rating, audits].into_iter().fold(0, u64::saturating_add)
    }
}
