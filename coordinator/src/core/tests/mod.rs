//! The run's open tests. The gates, rating and the anchor are each a [`Test`].

mod confirmation;
mod pairs;
mod stored;
mod test;

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_games::Rng;
use pawl_proto::ids::TestId;
use pawl_proto::v1::{StoredMatch, StoredRun};

pub(super) use self::confirmation::{Obstacles, Scrutiny};
pub(super) use self::pairs::{PairSource, pair_digest};
pub(super) use self::stored::stored_sprt;
pub(crate) use self::stored::{pentanomial, sprt};
pub(crate) use self::test::Test;
pub(super) use self::test::nodes_for;
use super::games::{Kind, Players};
use super::journal::Journal;
use super::records::{Damaged, Key, Records, Table};
use crate::policy::Policy;

/// Workers come and go without an event, so a verdict that waits is looked at this often.
const REVIEW_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Tests {
    open: BTreeMap<TestId, Test>,
    /// How many lines of the book verifications have used up.
    verification_lines: u32,
    /// Names the champion and the anchor of the last test against one.
    anchored: String,
    next_review: Duration,
}

impl Tests {
    pub(super) fn restore(run: &StoredRun, records: &impl Records) -> Result<Self, Damaged> {
        let is_for_the_queue = |stored: &Result<StoredMatch, _>| {
            stored.as_ref().is_ok_and(|stored| stored.exhibition.is_some())
        };
        let own = records.newest_first(Table::Match).filter(|stored| !is_for_the_queue(stored));
        let open = own.map(|stored| {
            let test = Test::restore(stored?).ok_or(Damaged::Incomplete(Table::Match))?;
            Ok((test.id, test))
        });
        Ok(Self {
            open: open.collect::<Result<_, _>>()?,
            verification_lines: run.verification_lines,
            anchored: run.anchored.clone(),
            next_review: Duration::ZERO,
        })
    }

    pub(super) fn save(&self, run: &mut StoredRun) {
        run.verification_lines = self.verification_lines;
        run.anchored.clone_from(&self.anchored);
    }

    pub(crate) fn get(&self, id: TestId) -> Option<&Test> {
        self.open.get(&id)
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Test> {
        self.open.values()
    }

    pub(super) fn ids(&self, wanted: impl Fn(&Test) -> bool) -> Vec<TestId> {
        self.iter().filter(|test| wanted(test)).map(|test| test.id).collect()
    }

    /// The gate that the candidate is at.
    pub(crate) fn gate(&self) -> Option<&Test> {
        self.iter().find(|test| test.kind.is_gate())
    }

    pub(crate) fn is_being_rated(&self, generation: u32, opponent: u32) -> bool {
        self.iter().filter(|test| test.kind == Kind::Rating).any(|Test { players, .. }| {
            players.first.generation == generation && players.second.generation == opponent
        })
    }

    /// A test that is not open yet, for a run that has `seed` and `positions`.
    pub(super) fn draft(
        &self,
        kind: Kind,
        players: Players,
        seed: u64,
        positions: u64,
        policy: &Policy,
        journal: &mut Journal,
    ) -> Test {
        let id = TestId(journal.next_serial());
        Test {
            id,
            kind,
            players,
            limits: policy.games.conditions(nodes_for(kind, policy, positions)),
            first_line: match kind {
                Kind::Verification => self.verification_lines,
                _ => Rng::mix([seed, id.0]) as u32 / 2,
            },
            positions,
            pairs: Default::default(),
        }
    }

    pub(super) fn add(&mut self, test: Test, journal: &mut Journal) -> TestId {
        let id = test.id;
        test.save(journal);
        self.open.insert(id, test);
        id
    }

    /// Changes an open test, and its record.
    pub(super) fn update<T>(
        &mut self,
        id: TestId,
        journal: &mut Journal,
        change: impl FnOnce(&mut Test) -> T,
    ) -> Option<T> {
        let test = self.open.get_mut(&id)?;
        let changed = change(test);
        test.save(journal);
        Some(changed)
    }

    pub(super) fn close(&mut self, id: TestId, journal: &mut Journal) -> Option<Test> {
        let test = self.open.remove(&id)?;
        journal.delete(Key::numbered(Table::Match, id.0));
        if test.kind == Kind::Verification {
            self.verification_lines = test.first_line.saturating_add(test.pairs.issued());
        }
        Some(test)
    }

    /// Every test counts from its first pair when it is next counted.
    pub(super) fn uncount(&mut self) {
        self.open.values_mut().for_each(|test| test.pairs.uncount());
    }

    /// Verification starts from the first line of a new book.
    pub(super) fn rewind_book(&mut self) {
        self.verification_lines = 0;
        for test in self.open.values_mut().filter(|test| test.kind == Kind::Verification) {
            test.first_line = 0;
            test.pairs = Default::default();
        }
    }

    /// Notes who is to meet the anchor, and says whether that is news.
    pub(super) fn set_anchored(&mut self, pairing: String) -> bool {
        std::mem::replace(&mut self.anchored, pairing) != self.anchored
    }

    pub(super) fn is_review_due(&self, now: Duration) -> bool {
        now >= self.next_review
    }

    /// The tests whose verdicts wait for audits.
    pub(super) fn begin_review(&mut self, now: Duration) -> Vec<TestId> {
        self.next_review = now + REVIEW_INTERVAL;
        self.ids(Test::awaits_audits)
    }
}
