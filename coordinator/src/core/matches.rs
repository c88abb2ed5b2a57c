//! A match in progress, and the rule that ends each kind.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use pawl_proto::v1::{
    Conditions, Exhibition, GamesKind, Lineup, NetInfo, SprtTerms, StoredGames, StoredMatch,
};
use pawl_rating::{Hypothesis, PairLog, PairScore, Pentanomial, Sprt};

use super::{Damaged, Effects, Key, Table};
use crate::policy::{Gates, Policy};

const NO_RESULT: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct Match {
    pub(super) number: u64,
    pub(super) kind: GamesKind,
    /// Results are from this player's view.
    pub(super) first: NetInfo,
    pub(super) second: NetInfo,
    pub(super) conditions: Conditions,
    pub(super) lineup: Option<Lineup>,
    /// The line of its share of the book that its first pair plays.
    pub(super) first_line: u32,
    /// The run's positions when it was opened. A gate's nodes, bounds and pairs follow them.
    pub(super) positions: u64,
    pub(super) exhibition: Option<Exhibition>,
    /// Whether an exhibition is over.
    pub(super) ended: bool,
    /// When its result was last asked for, which is not stored.
    pub(super) watched: Duration,
    pub(super) issued: u32,
    pub(super) log: PairLog,
    /// The number of the worker that played each pair that has a result.
    pub(super) players: BTreeMap<u32, u32>,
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
    pub(super) fn nodes(kind: GamesKind, policy: &Policy, positions: u64) -> u64 {
        if is_gate(kind) { policy.gates_at(positions).nodes } else { policy.rating.nodes }
    }

    /// The terms that it is held to, if it is a gate.
    pub(super) fn gates(&self, policy: &Policy) -> Gates {
        policy.gates_at(self.positions)
    }

    /// Takes `lineup`, in which the second player then gets the nodes that cost what the first one's do.
    pub(super) fn seat_at_equal_cost(&mut self, lineup: Option<Lineup>) {
        let cost =
            |net: &NetInfo| if net.cost_percent == 0 { 100 } else { u64::from(net.cost_percent) };
        let nodes = self.conditions.soft_nodes;
        let second_nodes = (nodes * cost(&self.first)).div_ceil(cost(&self.second));
        self.lineup = match second_nodes == nodes {
            true => lineup,
            false => {
                Some(Lineup { second_nodes: Some(second_nodes), ..lineup.unwrap_or_default() })
            }
        };
    }

    pub(super) fn restore(stored: StoredMatch) -> Result<Self, Damaged> {
        let incomplete = || Damaged(format!("match {} is incomplete", stored.number));
        let mut open = Self {
            number: stored.number,
            kind: stored.kind(),
            first: stored.first.ok_or_else(incomplete)?,
            second: stored.second.ok_or_else(incomplete)?,
            conditions: stored.conditions.ok_or_else(incomplete)?,
            lineup: stored.lineup,
            first_line: stored.first_line,
            positions: stored.positions,
            exhibition: stored.exhibition,
            ended: stored.ended,
            watched: Duration::ZERO,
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
            lineup: self.lineup.clone(),
            first_line: self.first_line,
            positions: self.positions,
            exhibition: self.exhibition.clone(),
            ended: self.ended,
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
        is_gate(self.kind)
    }

    pub(super) fn has_begun(&self) -> bool {
        self.issued > 0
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
            lineup: self.lineup.clone(),
            first_line: self.first_line,
        }
    }

    pub(super) fn max_pairs(&self, policy: &Policy) -> u32 {
        match self.kind {
            GamesKind::Selection => self.gates(policy).selection_pairs,
            GamesKind::Verification => self.gates(policy).max_pairs,
            _ => self.exhibition.as_ref().map_or(policy.rating.pairs, |terms| terms.pairs),
        }
    }

    pub(super) fn has_pairs_to_issue(&self, policy: &Policy) -> bool {
        !self.ended && self.issued < self.max_pairs(policy)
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
        let gates = self.gates(policy);
        let own_test = self.exhibition.as_ref().and_then(|terms| terms.sprt).map(sprt);
        self.log.count_until(|result| match kind {
            GamesKind::Selection => selection(result, max_pairs),
            GamesKind::Verification => {
                verification(result, &gates).or(played_out(result, max_pairs))
            }
            _ => own_test.and_then(|test| proof(&test, result)).or(played_out(result, max_pairs)),
        })
    }
}

fn is_gate(kind: GamesKind) -> bool {
    matches!(kind, GamesKind::Selection | GamesKind::Verification)
}

pub(super) fn sprt(SprtTerms { elo0, elo1, alpha, beta }: SprtTerms) -> Sprt {
    Sprt { elo0, elo1, alpha, beta }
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

fn verification(result: &Pentanomial, gates: &Gates) -> Option<End> {
    if result.pairs() < gates.min_pairs.into() {
        return None;
    }
    proof(&gates.sprt(), result)
}

fn proof(test: &Sprt, result: &Pentanomial) -> Option<End> {
    test.conclusion(result).map(|proved| match proved {
        Hypothesis::Alternative => End::Won,
        Hypothesis::Null => End::Lost,
    })
}

fn played_out(result: &Pentanomial, pairs: u64) -> Option<End> {
    (result.pairs() >= pairs).then_some(End::PlayedOut)
}
