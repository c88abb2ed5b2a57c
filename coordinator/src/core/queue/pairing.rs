//! The pairs between two of a test's players. They count in the order in which they were issued.

use std::collections::BTreeMap;
use std::ops::Range;

use pawl_proto::ids::WorkerName;
use pawl_rating::{PairScore, Pentanomial};

#[derive(Default)]
pub(crate) struct Pairing {
    /// Their places among the test's players.
    pub(crate) players: [usize; 2],
    pub(crate) counted: Pentanomial,
    pub(super) issued: u32,
    /// The number of the next pair to count.
    pub(super) due: u32,
    /// The results of that pair and later ones, each with the worker that played it.
    pub(super) early: BTreeMap<u32, (PairScore, WorkerName)>,
}

impl Pairing {
    /// How many pairs count, or will once they are played.
    pub(super) fn taken(&self) -> u32 {
        self.counted.pairs() as u32 + (self.issued - self.due)
    }

    pub(super) fn issue(&mut self, count: u32) -> Range<u32> {
        self.issued += count;
        self.issued - count..self.issued
    }

    /// Numbers for games whose results are not waited for.
    pub(super) fn issue_unawaited(&mut self, count: u32) -> Range<u32> {
        let numbers = self.issue(count);
        self.due = self.issued;
        numbers
    }

    /// A pair keeps the first result that it gets.
    pub(super) fn record(&mut self, number: u32, half_points: u8, worker: &WorkerName) {
        if let Some(score) = PairScore::from_half_points(half_points)
            && (self.due..self.issued).contains(&number)
        {
            self.early.entry(number).or_insert((score, worker.clone()));
        }
    }

    /// Counts the pair that is due, if it has its result.
    pub(super) fn count_one(&mut self) -> Option<(PairScore, WorkerName)> {
        let (score, worker) = self.early.remove(&self.due)?;
        self.due += 1;
        self.counted.add(score);
        Some((score, worker))
    }

    /// The pairs that have been issued, and have no result.
    pub(crate) fn awaited(&self) -> impl Iterator<Item = u32> {
        (self.due..self.issued).filter(|number| !self.early.contains_key(number))
    }

    /// Forgets the `counted` pairs of `worker` and its others, and says how many they were in all.
    pub(super) fn strike(&mut self, worker: &WorkerName, counted: Pentanomial) -> u64 {
        for (all, its) in self.counted.0.iter_mut().zip(counted.0) {
            *all = all.saturating_sub(its);
        }
        let early = self.early.extract_if(.., |_, (_, player)| player == worker);
        counted.pairs() + early.count() as u64
    }
}
