//! A match in progress, and the rule that ends each kind.

use std::collections::{BTreeMap, BTreeSet};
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
    /// Where each pair that has a result came from.
    pub(super) sources: BTreeMap<u32, PairSource>,
    /// How its pairs have ended it. It stays open after that only while its verdict waits for audits.
    pub(super) end: Option<End>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct PairSource {
    /// The number of the worker that played it.
    pub(super) player: u32,
    /// A hash of its two games.
    pub(super) digest: u32,
    /// Whether another worker has played the same games.
    pub(super) is_confirmed: bool,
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
        if decides(kind) { policy.gates_at(positions).nodes } else { policy.rating.nodes }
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
            sources: BTreeMap::new(),
            end: None,
        };
        let confirmed = BTreeSet::from_iter(stored.confirmed);
        let results = stored.results.into_iter().zip(stored.players);
        for (pair, (half_points, player)) in (0..).zip(results) {
            let digest = stored.digests.get(pair as usize).copied();
            let is_confirmed = digest.is_none() || confirmed.contains(&pair);
            let source = PairSource { player, digest: digest.unwrap_or(0), is_confirmed };
            open.record(pair, half_points, source);
        }
        Ok(open)
    }

    pub(super) fn save(&self, effects: &mut Effects) {
        let mut results = vec![NO_RESULT; self.issued as usize];
        for (index, score) in self.log.results() {
            results[index as usize] = score.half_points();
        }
        let source = |pair| self.sources.get(&pair).copied().unwrap_or_default();
        let audited = 0..if self.decides() { self.issued } else { 0 };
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
            players: (0..self.issued).map(|pair| source(pair).player).collect(),
            digests: audited.clone().map(|pair| source(pair).digest).collect(),
            confirmed: audited.filter(|&pair| source(pair).is_confirmed).collect(),
        };
        effects.put(Key::numbered(Table::Match, self.number), &stored);
    }

    pub(super) fn restart(&mut self) {
        self.issued = 0;
        self.sources.clear();
        self.uncount();
    }

    /// Forgets the results that worker number `player` gave, and says which pairs they were.
    pub(super) fn strike_pairs_of(&mut self, player: u32) -> Vec<u32> {
        let struck = self.sources.extract_if(.., |_, source| source.player == player);
        let struck = struck.map(|(pair, _)| pair).collect();
        self.uncount();
        struck
    }

    /// Makes the next [`Match::count`] begin at the first pair.
    pub(super) fn uncount(&mut self) {
        self.end = None;
        for (pair, score) in std::mem::take(&mut self.log).results() {
            if self.sources.contains_key(&pair) {
                self.log.record(pair, score);
            }
        }
    }

    pub(super) fn is_gate(&self) -> bool {
        matches!(self.kind, GamesKind::Selection | GamesKind::Verification)
    }

    /// Whether a verdict rests on it.
    pub(super) fn decides(&self) -> bool {
        decides(self.kind)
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
            for_verdict: false,
        }
    }

    pub(super) fn max_pairs(&self, policy: &Policy) -> u32 {
        match self.kind {
            GamesKind::Selection => self.gates(policy).selection_pairs,
            GamesKind::Verification | GamesKind::Reverification => self.gates(policy).max_pairs,
            _ => self.exhibition.as_ref().map_or(policy.rating.pairs, |terms| terms.pairs),
        }
    }

    pub(super) fn has_pairs_to_issue(&self, policy: &Policy) -> bool {
        !self.ended && self.end.is_none() && self.issued < self.max_pairs(policy)
    }

    /// The numbers of up to `most` pairs that no job has had.
    pub(super) fn issue(&mut self, most: u32, policy: &Policy) -> Range<u32> {
        let first = self.issued;
        self.issued = (first + most).min(self.max_pairs(policy));
        first..self.issued
    }

    /// A pair keeps the first result that it gets.
    pub(super) fn record(&mut self, pair: u32, half_points: u8, source: PairSource) {
        if let Some(score) = PairScore::from_half_points(half_points)
            && pair < self.issued
        {
            self.log.record(pair, score);
            self.sources.entry(pair).or_insert(source);
        }
    }

    /// The pairs that count so far.
    pub(super) fn result(&self) -> Pentanomial {
        self.log.counted()
    }

    /// Their half points, in order.
    pub(super) fn counted_pairs(&self) -> Vec<u8> {
        self.counted_sources().map(|(_, score, _)| score.half_points()).collect()
    }

    /// Each of them with its score and its source.
    pub(super) fn counted_sources(&self) -> impl Iterator<Item = (u32, PairScore, PairSource)> {
        let counted = self.log.results().take(self.result().pairs() as usize);
        counted.map(|(pair, score)| (pair, score, self.sources[&pair]))
    }

    /// The numbers of the workers that played them.
    pub(super) fn players(&self) -> BTreeSet<u32> {
        self.counted_sources().map(|(_, _, source)| source.player).collect()
    }

    /// Counts the pairs that are due, and says how the match has ended, if it has.
    pub(super) fn count(&mut self, policy: &Policy) -> Option<End> {
        let (kind, max_pairs) = (self.kind, u64::from(self.max_pairs(policy)));
        let gates = self.gates(policy);
        let own_test = self.exhibition.as_ref().and_then(|terms| terms.sprt).map(sprt);
        self.end = self.log.count_until(|result| match kind {
            GamesKind::Selection => selection(result, max_pairs),
            GamesKind::Verification | GamesKind::Reverification => {
                verification(result, &gates).or(played_out(result, max_pairs))
            }
            _ => own_test.and_then(|test| proof(&test, result)).or(played_out(result, max_pairs)),
        });
        self.end
    }
}

fn decides(kind: GamesKind) -> bool {
    matches!(kind, GamesKind::Selection | GamesKind::Verification | GamesKind::Reverification)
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
