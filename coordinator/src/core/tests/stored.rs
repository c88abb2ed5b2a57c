//! A test as its record.

use std::collections::BTreeSet;

use pawl_proto::ids::{TestId, WorkerId};
use pawl_proto::v1::{SprtTerms, StoredMatch};
use pawl_rating::{Pentanomial, Sprt};

use super::pairs::{PairSource, Pairs};
use super::test::Test;
use crate::core::games::{Kind, Players};
use crate::core::journal::Journal;
use crate::core::records::{Key, Table};

const NO_RESULT: u8 = u8::MAX;

impl Test {
    /// It gives none if the record is incomplete. Pairs whose record names no engine were played by `engine_id`.
    pub(super) fn restore(stored: StoredMatch, engine_id: &str) -> Option<Self> {
        let mut pairs = Pairs::default();
        pairs.issue(stored.issued, stored.issued);
        let confirmed: BTreeSet<_> = stored.confirmed.iter().collect();
        for (number, (&half_points, &worker)) in
            (0..).zip(stored.results.iter().zip(&stored.players))
        {
            let digest = stored.digests.get(number as usize).copied();
            let source = PairSource {
                worker: WorkerId(worker),
                digest: digest.unwrap_or(0),
                is_confirmed: digest.is_none() || confirmed.contains(&number),
            };
            pairs.record(number, half_points, source);
        }
        let kind = Kind::of_stored(stored.kind())?;
        let players = Players {
            first: stored.first?.into(),
            second: stored.second?.into(),
            setup: stored.lineup,
        };
        let unnamed = if players.have_pawls_engine() && stored.issued > 0 { engine_id } else { "" };
        Some(Self {
            id: TestId(stored.number),
            kind,
            players,
            engine_id: stored.engine_id.unwrap_or_else(|| unnamed.to_owned()),
            lines: stored.lines,
            limits: stored.conditions?,
            first_line: stored.first_line,
            positions: stored.positions,
            pairs,
        })
    }

    pub(super) fn save(&self, journal: &mut Journal) {
        let issued = self.pairs.issued() as usize;
        let mut stored = StoredMatch {
            number: self.id.0,
            kind: self.kind.stored().into(),
            first: Some((&self.players.first).into()),
            second: Some((&self.players.second).into()),
            lineup: self.players.setup.clone(),
            conditions: Some(self.limits),
            first_line: self.first_line,
            lines: self.lines,
            engine_id: Some(self.engine_id.clone()),
            positions: self.positions,
            issued: self.pairs.issued(),
            results: vec![NO_RESULT; issued],
            players: vec![0; issued],
            digests: vec![0; if self.kind.decides() { issued } else { 0 }],
            ..StoredMatch::default()
        };
        for pair in self.pairs.played() {
            let index = pair.number as usize;
            stored.results[index] = pair.half_points;
            stored.players[index] = pair.source.worker.0;
            if self.kind.decides() {
                stored.digests[index] = pair.source.digest;
                stored.confirmed.extend(pair.source.is_confirmed.then_some(pair.number));
            }
        }
        journal.put(Key::numbered(Table::Match, self.id.0), &stored);
    }
}

/// A stored result, unless its test was never played.
pub(crate) fn pentanomial(counts: &[u32]) -> Option<Pentanomial> {
    counts.try_into().ok().map(Pentanomial)
}

pub(crate) fn sprt(SprtTerms { elo0, elo1, alpha, beta }: SprtTerms) -> Sprt {
    Sprt { elo0, elo1, alpha, beta }
}

pub(crate) fn stored_sprt(Sprt { elo0, elo1, alpha, beta }: Sprt) -> SprtTerms {
    SprtTerms { elo0, elo1, alpha, beta }
}
