//! The pairs of a test: which have been issued, what came of them, and who played them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pawl_proto::ids::WorkerId;
use pawl_rating::{Decision, PairLog, PairScore, Pentanomial, Rule};

#[derive(Default)]
pub(crate) struct Pairs {
    issued: u32,
    log: PairLog,
    sources: BTreeMap<u32, PairSource>,
    decision: Option<Decision>,
}

/// Where a pair's result came from.
#[derive(Clone, Copy, Default)]
pub(crate) struct PairSource {
    pub(crate) worker: WorkerId,
    /// A hash of its two games.
    pub(crate) digest: u32,
    /// Whether another worker has played the same games.
    pub(crate) is_confirmed: bool,
}

/// A pair that has a result.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub(crate) number: u32,
    pub(crate) half_points: u8,
    pub(crate) source: PairSource,
}

/// What two workers must agree on for one pair.
pub(crate) fn pair_digest(half_points: u8, hash: u32) -> String {
    format!("{half_points} {hash:08x}")
}

impl Pair {
    pub(super) fn digest(&self) -> String {
        pair_digest(self.half_points, self.source.digest)
    }
}

impl Pairs {
    pub(crate) fn issued(&self) -> u32 {
        self.issued
    }

    pub(crate) fn decision(&self) -> Option<Decision> {
        self.decision
    }

    /// Of the pairs that count so far.
    pub(crate) fn result(&self) -> Pentanomial {
        self.log.counted()
    }

    /// All that have a result, in order.
    pub(crate) fn played(&self) -> impl Iterator<Item = Pair> {
        self.log.results().map(|(number, score)| Pair {
            number,
            half_points: score.half_points(),
            source: self.sources[&number],
        })
    }

    /// Those of them that count so far.
    pub(crate) fn counted(&self) -> impl Iterator<Item = Pair> {
        self.played().take(self.result().pairs() as usize)
    }

    /// The workers that played those.
    pub(crate) fn workers(&self) -> BTreeSet<WorkerId> {
        self.counted().map(|pair| pair.source.worker).collect()
    }

    /// The numbers of up to `most` more, of which none reaches `limit`.
    pub(super) fn issue(&mut self, most: u32, limit: u32) -> Range<u32> {
        let first = self.issued;
        self.issued = (first + most).min(limit);
        first..self.issued
    }

    /// A pair keeps the first result that it gets.
    pub(crate) fn record(&mut self, number: u32, half_points: u8, source: PairSource) {
        if let Some(score) = PairScore::from_half_points(half_points)
            && number < self.issued
        {
            self.log.record(number, score);
            self.sources.entry(number).or_insert(source);
        }
    }

    /// Notes that two workers agree on the `truth` about a pair.
    pub(crate) fn confirm(&mut self, number: u32, truth: &str) {
        let is_true = self.played().any(|pair| pair.number == number && pair.digest() == truth);
        self.sources.entry(number).and_modify(|source| source.is_confirmed |= is_true);
    }

    pub(super) fn count(&mut self, rule: &Rule) -> Option<Decision> {
        self.decision = self.log.count_until(|result| rule.decide(result));
        self.decision
    }

    /// Forgets the results that `worker` gave, and says which pairs they were.
    pub(crate) fn strike(&mut self, worker: WorkerId) -> Vec<u32> {
        let struck = self.sources.extract_if(.., |_, source| source.worker == worker);
        let struck = struck.map(|(number, _)| number).collect();
        self.uncount();
        struck
    }

    /// Makes the next count begin at the first pair.
    pub(super) fn uncount(&mut self) {
        self.decision = None;
        for (number, score) in std::mem::take(&mut self.log).results() {
            if self.sources.contains_key(&number) {
                self.log.record(number, score);
            }
        }
    }
}
