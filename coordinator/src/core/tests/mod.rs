//! The run's open tests. The gates, rating and the anchor are each a [`Test`].

mod confirmation;
mod pairs;
mod stored;
mod test;

use std::collections::{BTreeMap, BTreeSet};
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
    /// Those whose records are out of date.
    changed: BTreeSet<TestId>,
    /// How many lines of the book verifications have reserved.
    verification_lines: u32,
    /// Names the champion and the anchor of the last test against one.
    anchored: String,
    next_review: Duration,
}

impl Tests {
    pub(super) fn restore(
        run: &StoredRun,
        records: &impl Records,
        engine_id: &str,
    ) -> Result<Self, Damaged> {
        let is_for_the_queue = |stored: &Result<StoredMatch, _>| {
            stored.as_ref().is_ok_and(|stored| stored.exhibition.is_some())
        };
        let own = records.newest_first(Table::Match).filter(|stored| !is_for_the_queue(stored));
        let open = own.map(|stored| {
            let test =
                Test::restore(stored?, engine_id).ok_or(Damaged::Incomplete(Table::Match))?;
            Ok((test.id, test))
        });
        Ok(Self {
            open: open.collect::<Result<_, _>>()?,
            changed: BTreeSet::new(),
            verification_lines: run.verification_lines,
            anchored: run.anchored.clone(),
            next_review: Duration::ZERO,
        })
    }

    pub(super) fn save(&self, run: &mut StoredRun) {
        run.verification_lines = self.verification_lines;
        run.anchored.clone_from(&self.anchored);
    }

    /// A record holds all of a test's pairs, so it is written once for all the results that came together.
    pub(super) fn save_changed(&mut self, journal: &mut Journal) {
        let changed = std::mem::take(&mut self.changed);
        changed.iter().filter_map(|id| self.open.get(id)).for_each(|test| test.save(journal));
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

    /// The gate that the candidate with this number is at.
    pub(crate) fn gate_of(&self, generation: u32) -> Option<&Test> {
        self.iter().find(|test| test.kind.is_gate() && test.players.first.generation == generation)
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
            first_line: Rng::mix([seed, id.0]) as u32 / 2,
            lines: 0,
            engine_id: String::new(),
            positions,
            pairs: Default::default(),
        }
    }

    pub(super) fn add(&mut self, test: Test, policy: &Policy) {
        let id = test.id;
        self.open.insert(id, test);
        self.reserve_lines(id, policy);
    }

    /// Changes an open test, and its record.
    pub(super) fn update<T>(
        &mut self,
        id: TestId,
        change: impl FnOnce(&mut Test) -> T,
    ) -> Option<T> {
        self.changed.insert(id);
        self.open.get_mut(&id).map(change)
    }

    pub(super) fn close(&mut self, id: TestId, journal: &mut Journal) -> Option<Test> {
        self.free_unused_lines(id);
        journal.delete(Key::numbered(Table::Match, id.0));
        self.open.remove(&id)
    }

    /// Forgets a test's pairs and its engine. A verification gets other lines of the book.
    pub(super) fn restart(&mut self, id: TestId, policy: &Policy) {
        self.free_unused_lines(id);
        self.update(id, |test| {
            test.pairs = Default::default();
            test.engine_id.clear();
        });
        self.reserve_lines(id, policy);
    }

    /// Gives more lines to the verifications whose rule now allows more pairs. It lists those that
    /// cannot have more, because the next lines are another's.
    pub(super) fn extend_reservations(&mut self, policy: &Policy) -> Vec<TestId> {
        let is_short = |test: &Test| {
            test.kind == Kind::Verification && test.lines < test.rule(policy).max_pairs()
        };
        let mut blocked = self.ids(is_short);
        if let Some(place) = blocked.iter().position(|&id| self.with_last_lines(id).is_some()) {
            let id = blocked.remove(place);
            self.verification_lines = self.open[&id].first_line;
            self.reserve_lines(id, policy);
        }
        blocked
    }

    /// A verification has a line for each pair that it may play, so no two ever share an opening.
    fn reserve_lines(&mut self, id: TestId, policy: &Policy) {
        self.changed.insert(id);
        if let Some(test) = self.open.get_mut(&id).filter(|test| test.kind == Kind::Verification) {
            test.first_line = self.verification_lines;
            test.lines = test.rule(policy).max_pairs().max(test.pairs.issued());
            self.verification_lines = test.first_line.saturating_add(test.lines);
        }
    }

    fn free_unused_lines(&mut self, id: TestId) {
        if let Some(test) = self.with_last_lines(id) {
            self.verification_lines = test.first_line.saturating_add(test.pairs.issued());
        }
    }

    /// The verification `id`, if no lines have been reserved after its own.
    fn with_last_lines(&self, id: TestId) -> Option<&Test> {
        self.get(id).filter(|test| {
            test.kind == Kind::Verification
                && test.first_line.saturating_add(test.lines) == self.verification_lines
        })
    }

    /// Every test counts from its first pair when it is next counted.
    pub(super) fn uncount(&mut self) {
        self.open.values_mut().for_each(|test| test.pairs.uncount());
    }

    /// Verification starts from the first line of a new book. Every open one must then be restarted.
    pub(super) fn rewind_book(&mut self) {
        self.verification_lines = 0;
        for test in self.open.values_mut().filter(|test| test.kind == Kind::Verification) {
            test.first_line = 0;
            test.lines = 0;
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
