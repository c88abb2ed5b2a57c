//! Counting pairs in the order in which they were issued.

use std::collections::BTreeMap;

use crate::{PairScore, Pentanomial};

/// The results of a match's pairs, which arrive in any order.
///
/// Short games finish first, and are more often decisive, so counting pairs as they arrive would
/// bias a test that stops early. A pair counts only once all that were issued before it do.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PairLog {
    results: BTreeMap<u32, PairScore>,
    counted: Pentanomial,
}

impl PairLog {
    /// Notes the result of pair number `index`, from 0. A pair keeps the first result that it gets.
    pub fn record(&mut self, index: u32, score: PairScore) {
        self.results.entry(index).or_insert(score);
    }

    /// Counts the pairs that are due, one at a time, until `verdict` gives one.
    pub fn count_until<V>(&mut self, verdict: impl Fn(&Pentanomial) -> Option<V>) -> Option<V> {
        loop {
            if let Some(verdict) = verdict(&self.counted) {
                return Some(verdict);
            }
            let next = u32::try_from(self.counted.pairs()).ok()?;
            self.counted.add(*self.results.get(&next)?);
        }
    }

    /// The pairs that count so far.
    pub fn counted(&self) -> Pentanomial {
        self.counted
    }

    /// Every result with its pair's number, counted or not.
    pub fn results(&self) -> impl Iterator<Item = (u32, PairScore)> {
        self.results.iter().map(|(&index, &score)| (index, score))
    }
}
