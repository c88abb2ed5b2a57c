//! One worker's part in a test.

use std::collections::BTreeMap;

use pawl_proto::v1::Generated;
use pawl_rating::Pentanomial;

#[derive(Default)]
pub(crate) struct Contribution {
    /// Its counted pairs, by their pairing.
    pub(super) results: BTreeMap<usize, Pentanomial>,
    /// What it has made, in data generation.
    pub(crate) generated: Generated,
    /// The games in which a clock ran out.
    pub(crate) time_losses: u64,
    /// The games that a player lost by crashing, hanging or an illegal move.
    pub(crate) crashes: u64,
    /// The speed that its clocks are scaled by, or 0 if that is not known.
    pub(crate) nodes_per_second: u64,
    /// Why it cannot build or play the test.
    pub(crate) fault: Option<String>,
    /// Whether the admin has barred it from the test.
    pub(crate) is_barred: bool,
    /// Its games in the test's jobs before this one are dropped.
    pub(crate) dropped_before: u64,
}

impl Contribution {
    pub(crate) fn has_played(&self) -> bool {
        self.result().pairs() + self.generated.games > 0
    }

    /// All its counted pairs.
    pub(crate) fn result(&self) -> Pentanomial {
        self.results.values().copied().sum()
    }
}
