//! What becomes of the verdicts and ratings that rested on a worker, once it is quarantined.
//!
//! A promotion in doubt claims that a net beat its parent. So the champion must beat the parent of each
//! such ancestor, the newest first, and the run is rolled back to the first that it cannot beat.

use pawl_proto::ids::WorkerName;
use pawl_rating::Decision;

use crate::core::events::Event;
use crate::core::games::Kind;
use crate::core::state::Core;
use crate::core::tests::Test;

impl Core {
    pub(super) fn doubt_verdicts_of(&mut self, name: &WorkerName) {
        let Some(worker) = self.workers.get(name) else { return };
        let doubts = self.candidates.history.doubt(worker, &mut self.journal);
        // Each rating match stands until it has been played again.
        for [generation, opponent] in doubts.rating_matches {
            let nets = [generation, opponent].map(|it| self.candidates.history.champion_of(it));
            if let [Some(first), Some(second)] = nets
                && !self.tests.is_being_rated(generation, opponent)
            {
                self.open_test(Kind::Rating, first, second);
            }
        }
        if !doubts.verdicts.is_empty() {
            let generations = doubts.verdicts;
            self.announce(Event::VerdictsDoubted { generations, worker: name.clone() });
        }
        self.verify_champion_again();
    }

    /// Opens the test that the champion owes, if any, and closes any other of that kind.
    pub(super) fn verify_champion_again(&mut self) {
        let history = &self.candidates.history;
        let champion = history.champion().clone();
        let opponent =
            history.promotion_to_verify().and_then(|due| history.champion_of(due.parent));
        let open = self.tests.iter().find(|test| test.kind == Kind::Reverification);
        if let Some(Test { id, players, .. }) = open {
            if players.first == champion && Some(&players.second) == opponent.as_ref() {
                return;
            }
            self.close_test(*id);
        }
        if let Some(opponent) = opponent {
            self.open_test(Kind::Reverification, champion, opponent);
        }
    }

    pub(super) fn end_reverification(&mut self, test: &Test, decision: Decision) {
        let history = &mut self.candidates.history;
        let Some(number) = history.promotion_to_verify().map(|due| due.number) else { return };
        let has_won = decision == Decision::Passed;
        history.update(number, &mut self.journal, |generation| {
            generation.reverified = Some(has_won);
            generation.players = test.pairs.workers().iter().map(|worker| worker.0).collect();
        });
        self.announce(Event::Reverified {
            generation: test.players.first.generation,
            opponent: test.players.second.generation,
            has_won,
            result: test.pairs.result(),
        });
        match has_won {
            true => self.verify_champion_again(),
            false => self.roll_back(test.players.second.clone()),
        }
    }
}
