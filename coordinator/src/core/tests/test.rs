//! A test of the run: two players, their limits, their openings, and the rule that ends it.

use std::ops::Range;

use pawl_proto::ids::TestId;
use pawl_proto::v1::Conditions;
use pawl_rating::{Decision, EloModel, Rule, Sprt};

use super::pairs::Pairs;
use crate::core::games::{Games, Kind, Players};
use crate::policy::Policy;

pub(crate) struct Test {
    pub(crate) id: TestId,
    pub(crate) kind: Kind,
    pub(crate) players: Players,
    pub(crate) limits: Conditions,
    /// The line of its share of the book that its first pair plays.
    pub(crate) first_line: u32,
    /// How many lines from there are reserved for it, if it is a verification.
    pub(crate) lines: u32,
    /// The id of Pawl's engine that plays it. It is empty before its first pair, or if that does not play.
    pub(crate) engine_id: String,
    /// The run's positions when it was opened. A gate's nodes, bounds and pairs follow them.
    pub(crate) positions: u64,
    pub(crate) pairs: Pairs,
}

/// The soft nodes of a test, if it is opened when the run has `positions`.
pub(crate) fn nodes_for(kind: Kind, policy: &Policy, positions: u64) -> u64 {
    if kind.decides() { policy.gates_at(positions).nodes } else { policy.rating.nodes }
}

impl Test {
    /// Its rule follows the settings, also while it is played.
    pub(crate) fn rule(&self, policy: &Policy) -> Rule {
        let gates = policy.gates_at(self.positions);
        match self.kind {
            Kind::Selection => Rule::Majority(gates.selection_pairs),
            Kind::Verification | Kind::Reverification => Rule::Sprt {
                sprt: gates.sprt(),
                model: EloModel::Logistic,
                min_pairs: gates.min_pairs,
                max_pairs: gates.max_pairs,
            },
            _ => Rule::FixedPairs(policy.rating.pairs),
        }
    }

    /// The SPRT that its first player is verified by, if it is a gate.
    pub(crate) fn verification(&self, policy: &Policy) -> Sprt {
        policy.gates_at(self.positions).sprt()
    }

    /// Whether its pairs have decided it, and it is open only because they must be confirmed.
    pub(crate) fn awaits_audits(&self) -> bool {
        self.kind.decides() && self.pairs.decision().is_some()
    }

    pub(crate) fn has_pairs_to_issue(&self, policy: &Policy) -> bool {
        self.pairs.decision().is_none() && self.pairs.issued() < self.rule(policy).max_pairs()
    }

    /// Up to `most` pairs that no job has had, for a worker whose engine has `engine_id`.
    pub(crate) fn issue(&mut self, most: u32, engine_id: &str, policy: &Policy) -> Games {
        if self.players.have_pawls_engine() {
            engine_id.clone_into(&mut self.engine_id);
        }
        let pairs = self.pairs.issue(most, self.rule(policy).max_pairs());
        self.games(pairs)
    }

    /// Counts the pairs that are due, and gives the decision if they bring one.
    pub(crate) fn count(&mut self, policy: &Policy) -> Option<Decision> {
        self.pairs.count(&self.rule(policy))
    }

    pub(crate) fn games(&self, pairs: Range<u32>) -> Games {
        Games {
            kind: self.kind,
            players: self.players.clone(),
            limits: self.limits,
            engine_id: self.engine_id.clone(),
            series: self.id.0,
            openings: pairs,
            first_line: self.first_line,
            for_verdict: false,
            queued: None,
        }
    }
}
