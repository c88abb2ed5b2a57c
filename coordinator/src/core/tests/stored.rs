//! A test as its record.

use std::collections::BTreeSet;
use std::time::Duration;

use pawl_proto::ids::{TestId, WorkerId};
use pawl_proto::v1::{Exhibition, SprtTerms, StoredMatch};
use pawl_rating::{Pentanomial, Rule, Sprt};

use super::pairs::{PairSource, Pairs};
use super::test::{Request, Test};
use crate::core::games::{Kind, Players};
use crate::core::journal::Journal;
use crate::core::records::{Key, Table};

const NO_RESULT: u8 = u8::MAX;

impl Test {
    /// It gives none if the record is incomplete.
    pub(super) fn restore(stored: StoredMatch) -> Option<Self> {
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
        Some(Self {
            id: TestId(stored.number),
            kind: Kind::of_stored(stored.kind())?,
            players: Players {
                first: stored.first?.into(),
                second: stored.second?.into(),
                setup: stored.lineup,
            },
            limits: stored.conditions?,
            first_line: stored.first_line,
            positions: stored.positions,
            request: (stored.exhibition)
                .map(|asked| Request { is_over: stored.ended, ..Request::from(asked) }),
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
            positions: self.positions,
            exhibition: self.request.as_ref().map(|request| Exhibition {
                title: request.title.clone(),
                pairs: request.rule.max_pairs(),
                sprt: request.rule.sprt().map(stored_sprt),
            }),
            ended: self.is_over(),
            issued: self.pairs.issued(),
            results: vec![NO_RESULT; issued],
            players: vec![0; issued],
            digests: vec![0; if self.kind.decides() { issued } else { 0 }],
            confirmed: Vec::new(),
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

impl From<Exhibition> for Request {
    fn from(asked: Exhibition) -> Self {
        Self {
            title: asked.title,
            rule: Rule::up_to(asked.pairs, asked.sprt.map(sprt)),
            is_over: false,
            watched: Duration::ZERO,
        }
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
