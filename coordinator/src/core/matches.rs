//! A match in progress, and the rule that ends each kind.

use std::collections::BTreeMap;
use std::ops::Range;

use pawl_proto::v1::{Conditions, MatchKind, NetInfo, StoredGames, StoredMatch};
use pawl_rating::{Hypothesis, PairLog, PairScore, Pentanomial};

use super::{Damaged, Effects, Key, Table};
use crate::policy::Policy;

const NO_RESULT: u8 = u8::MAX;

pub(super) struct Match {
    pub(super) number: u64,
    pub(super) kind: MatchKind,
    /// Results are from this player's view.
    pub(super) first: NetInfo,
    pub(super) second: NetInfo,
    pub(super) conditions: Conditions,
    issued: u32,
    log: PairLog,
    /// The number of the worker that played each pair that has a result.
    players: BTreeMap<u32, u32>,
}

/// How a match ended for its first player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Won,
    Lost,
    /// All its pairs were played without proving either.
    PlayedOut,
}

impl Match {
    pub(super) fn new(
        number: u64,
        kind: MatchKind,
        players: [NetInfo; 2],
        policy: &Policy,
    ) -> Self {
        let (conditions, [first, second]) =
            (policy.games.conditions(Self::nodes(kind, policy)), players);
        let (log, players) = Default::default();
        Self { number, kind, first, second, conditions, issued: 0, log, players }
    }

    pub(super) fn nodes(kind: MatchKind, policy: &Policy) -> u64 {
        if kind == MatchKind::Rating { policy.rating.nodes } else { policy.gates.nodes }
    }

    pub(super) fn restore(stored: StoredMatch) -> Result<Self, Damaged> {
        let incomplete = || Damaged(format!("match {} is incomplete", stored.number));
        let mut open = Self {
            number: stored.number,
            kind: stored.kind(),
            first: stored.first.ok_or_else(incomplete)?,
            second: stored.second.ok_or_else(incomplete)?,
            conditions: stored.conditions.ok_or_else(incomplete)?,
            issued: stored.issued,
            log: PairLog::default(),
            players: BTreeMap::new(),
        };
        for (index, (half_points, player)) in
            (0..).zip(stored.results.into_iter().zip(stored.players))
        {
            open.record(index, [half_points], player);
        }
        Ok(open)
    }

    pub(super) fn save(&self, effects: &mut Effects) {
        let mut results = vec![NO_RESULT; self.issued as usize];
        for (index, score) in self.log.results() {
            results[index as usize] = score.half_points();
        }
        let stored = StoredMatch {
            number: self.number,
            kind: self.kind.into(),
            first: Some(self.first.clone()),
            second: Some(self.second.clone()),
            conditions: Some(self.conditions),
            issued: self.issued,
            results,
            players: (0..self.issued).map(|pair| *self.players.get(&pair).unwrap_or(&0)).collect(),
        };
        effects.put(Key::numbered(Table::Match, self.number), &stored);
    }

    pub(super) fn restart(&mut self) {
        (self.issued, self.log, self.players) = Default::default();
    }

    /// Forgets the results that worker number `player` gave, and says which pairs they were.
    pub(super) fn strike_pairs_of(&mut self, player: u32) -> Vec<u32> {
        let struck = self.players.extract_if(.., |_, by| *by == player);
        let struck = struck.map(|(pair, _)| pair).collect();
        self.uncount();
        struck
    }

    /// Makes the next [`Match::count`] begin at the first pair.
    pub(super) fn uncount(&mut self) {
        for (pair, score) in std::mem::take(&mut self.log).results() {
            if self.players.contains_key(&pair) {
                self.log.record(pair, score);
            }
        }
    }

    pub(super) fn is_gate(&self) -> bool {
        self.kind != MatchKind::Rating
    }

    pub(super) fn games(&self, pairs: Range<u32>) -> StoredGames {
        StoredGames {
            kind: self.kind.into(),
            first: Some(self.first.clone()),
            second: Some(self.second.clone()),
            conditions: Some(self.conditions),
            series: self.number,
            from: pairs.start,
            end: pairs.end,
            testimonies: Vec::new(),
        }
    }

    pub(super) fn max_pairs(&self, policy: &Policy) -> u32 {
        match self.kind {
            MatchKind::Selection => policy.gates.selection_pairs,
            MatchKind::Verification => policy.gates.max_pairs,
            MatchKind::Rating | MatchKind::Unspecified => policy.rating.pairs,
        }
    }

    pub(super) fn has_pairs_to_issue(&self, policy: &Policy) -> bool {
        self.issued < self.max_pairs(policy)
    }

    /// The numbers of up to `most` pairs that no job has had.
    pub(super) fn issue(&mut self, most: u32, policy: &Policy) -> Range<u32> {
        let first = self.issued;
        self.issued = (first + most).min(self.max_pairs(policy));
        first..self.issued
    }

    /// Notes the half points of consecutive pairs, from pair number `first`.
    pub(super) fn record(
        &mut self,
        first: u32,
        half_points: impl IntoIterator<Item = u8>,
        player: u32,
    ) {
        for (index, half_points) in (first..self.issued).zip(half_points) {
            if let Some(score) = PairScore::from_half_points(half_points) {
                self.log.record(index, score);
                self.players.entry(index).or_insert(player);
            }
        }
    }

    /// The pairs that count so far.
    pub(super) fn result(&self) -> Pentanomial {
        self.log.counted()
    }

    /// Their half points, in order.
    pub(super) fn counted_pairs(&self) -> Vec<u8> {
        let counted = self.log.results().take(self.result().pairs() as usize);
        counted.map(|(_, score)| score.half_points()).collect()
    }

    /// Counts the pairs that are due, and says how the match has ended, if it has.
    pub(super) fn count(&mut self, policy: &Policy) -> Option<End> {
        let (kind, max_pairs) = (self.kind, u64::from(self.max_pairs(policy)));
        self.log.count_until(|result| match kind {
            MatchKind::Selection => selection(result, max_pairs),
            MatchKind::Verification => {
                verification(result, policy).or(played_out(result, max_pairs))
            }
            MatchKind::Rating | MatchKind::Unspecified => played_out(result, max_pairs),
        })
    }
}

/// Above 50% of all the pairs. It ends as soon as the remaining ones cannot change that.
fn selection(result: &Pentanomial, pairs: u64) -> Option<End> {
    let (even, within_reach) = (2 * pairs, 4 * (pairs - result.pairs()));
    if result.half_points() > even {
        Some(End::Won)
    } else {
        (result.half_points() + within_reach <= even).then_some(End::Lost)
    }
}

fn verification(result: &Pentanomial, policy: &Policy) -> Option<End> {
    if result.pairs() < policy.gates.min_pairs.into() {
        return None;
    }
    policy.gates.sprt().conclusion(result).map(|proved| match proved {
        Hypothesis::Alternative => End::Won,
        Hypothesis::Null => End::Lost,
    })
}

fn played_out(result: &Pentanomial, pairs: u64) -> Option<End> {
    (result.pairs() >= pairs).then_some(End::PlayedOut)
}
