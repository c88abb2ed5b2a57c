//! What may change in the course of a run.

use std::sync::Arc;
use std::time::Duration;

use pawl_games::Book;

use super::games::Net;
use crate::policy::{Learner, Policy};

#[derive(Debug, Clone, Default)]
pub(crate) struct Config {
    /// The text that `policy` and `learners` came from, which is kept with the run.
    pub(crate) settings: String,
    pub(crate) policy: Policy,
    /// Each takes over from those before it once the run has its first positions.
    pub(crate) learners: Vec<Learner>,
    /// The ids of the coordinator's own engines.
    pub(crate) engine_id: String,
    /// The kind of net that an outside engine can load.
    pub(crate) outside_kind: String,
    /// Both are empty for random openings.
    pub(crate) book_id: String,
    pub(crate) book: Arc<Book>,
    /// Why the book cannot be read, if it cannot. The run then waits.
    pub(crate) book_fault: Option<String>,
    /// The number of the last generation to decide.
    pub(crate) generations: Option<u32>,
}

impl Config {
    pub(crate) fn lease_length(&self) -> Duration {
        Duration::from_secs_f64(self.policy.jobs.lease_seconds)
    }

    /// The outside engine that plays each of two nets, if one does. It plays the nets of an outside
    /// trainer, and without such a trainer two nets that it can both load.
    pub(crate) fn engines_for(&self, nets: [&Net; 2]) -> [Option<&str>; 2] {
        let outside = &self.policy.outside;
        let can_load = |net: &Net| {
            net.is_outside() || outside.trainer().is_none() && net.kind == self.outside_kind
        };
        let plays_both = nets.into_iter().all(can_load);
        nets.map(|net| outside.trained().filter(|_| plays_both || net.is_outside()))
    }

    /// Whether a candidate of this `variant` is the first of those that its `learner` trains side by side.
    pub(crate) fn is_first_variant(&self, learner: &str, variant: &str) -> bool {
        let is_first = |it: &Learner| it.variants.first().is_some_and(|(name, _)| name == variant);
        variant.is_empty() || self.learner(learner).is_none_or(is_first)
    }

    pub(crate) fn learner(&self, name: &str) -> Option<&Learner> {
        self.learners.iter().find(|learner| learner.name == name)
    }
}
