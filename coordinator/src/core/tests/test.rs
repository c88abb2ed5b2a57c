//! A test: two players, their limits, their openings, and the rule that ends it.

use std::ops::Range;
use std::time::Duration;

use pawl_proto::ids::TestId;
use pawl_proto::v1::Conditions;
use pawl_rating::{Decision, Rule, Sprt};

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
    /// The run's positions when it was opened. A gate's nodes, bounds and pairs follow them.
    pub(crate) positions: u64,
    /// What the admin asked for, unless it is one of the run's own tests.
    pub(crate) request: Option<Request>,
    pub(crate) pairs: Pairs,
}

#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) title: String,
    pub(crate) rule: Rule,
    /// Whether the test is over, and only waits to be read.
    pub(crate) is_over: bool,
    /// When its result was last asked for, which is not stored.
    pub(crate) watched: Duration,
}

/// The soft nodes of one of the run's own tests, if it is opened when the run has `positions`.
pub(crate) fn nodes_for(kind: Kind, policy: &Policy, positions: u64) -> u64 {
    if kind.decides() { policy.gates_at(positions).nodes } else { policy.rating.nodes }
}

impl Test {
    /// The rule of one of the run's own tests follows the settings, also while it is played.
    pub(crate) fn rule(&self, policy: &Policy) -> Rule {
        let gates = policy.gates_at(self.positions);
        match (&self.request, self.kind) {
            (Some(request), _) => request.rule,
            (None, Kind::Selection) => Rule::Majority(gates.selection_pairs),
            (None, Kind::Verification | Kind::Reverification) => Rule::Sprt {
                sprt: gates.sprt(),
                min_pairs: gates.min_pairs,
                max_pairs: gates.max_pairs,
            },
            (None, _) => Rule::FixedPairs(policy.rating.pairs),
        }
    }

    /// The SPRT that its first player is verified by, if it is a gate.
    pub(crate) fn verification(&self, policy: &Policy) -> Sprt {
        policy.gates_at(self.positions).sprt()
    }

    pub(crate) fn is_over(&self) -> bool {
        self.request.as_ref().is_some_and(|request| request.is_over)
    }

    /// Whether its pairs have decided it, and it is open only because they must be confirmed.
    pub(crate) fn awaits_audits(&self) -> bool {
        self.kind.decides() && self.pairs.decision().is_some()
    }

    pub(crate) fn has_pairs_to_issue(&self, policy: &Policy) -> bool {
        !self.is_over()
            && self.pairs.decision().is_none()
            && self.pairs.issued() < self.rule(policy).max_pairs()
    }

    /// Up to `most` pairs that no job has had.
    pub(crate) fn issue(&mut self, most: u32, policy: &Policy) -> Games {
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
            series: self.id.0,
            openings: pairs,
            first_line: self.first_line,
            for_verdict: false,
        }
    }
}
